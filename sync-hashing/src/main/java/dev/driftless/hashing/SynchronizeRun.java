package dev.driftless.hashing;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.BatchWriter;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.Difference;
import dev.driftless.core.PageSize;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Reject;
import dev.driftless.core.Run;
import dev.driftless.core.StateStore;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.core.WriterSession;
import dev.driftless.core.internal.compare.ComparingRun;
import dev.driftless.core.internal.compare.HashLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link Synchronize}, as a pipeline. Its detector compares the tables, and its writer
 * passes each unit on to the table that it is for.
 */
final class SynchronizeRun {
  private static final String BASELINE = "baseline.";
  private static final String MARKS = "marks";

  private final Instruction instruction;
  private final long started = System.nanoTime();
  private final Map<Operation, Long> applied = new EnumMap<>(Operation.class);
  private volatile @Nullable DirectionWriter current;
  private List<Difference> differences = List.of();
  private long conflicts;

  SynchronizeRun(Instruction instruction) {
    this.instruction = instruction;
  }

  SynchronizeReport dryRun() {
    try (Changes changes =
        new Changes(
            instruction,
            table ->
                new HashLog(
                    instruction.store().view(requireNonNull(instruction.name)), BASELINE, table))) {
      List<String> notices = new ArrayList<>();
      changes.find(List.of(), notices::add);
      notices.addAll(changes.objections());
      instruction
          .caps
          .keySet()
          .forEach(operation -> applied.put(operation, changes.count(operation)));
      note(changes);
      return report(0, List.of(), notices);
    }
  }

  SynchronizeReport run() {
    String name =
        instruction.name != null
            ? instruction.name
            : "synchronize " + instruction.target.name().replaceAll("\\p{Cc}", "?");
    try (Pipeline pipeline =
        Pipeline.named(name.substring(0, Math.min(100, name.length())))
            .from(new Detector())
            .to(new Writer())
            .continueOnErrors(instruction.continueOnErrors)
            .build()) {
      SyncReport report = pipeline.runOnce();
      if (report.outcome() != SyncReport.Outcome.COMPLETED) {
        throw report.outcome() == SyncReport.Outcome.RUNNING_ELSEWHERE
            ? runningElsewhere(name)
            : new SyncException("Synchronize " + name + " did not run: it is " + report.outcome());
      }
      return report(report.rejected(), report.rejects(), report.notices());
    }
  }

  static SyncException runningElsewhere(String name) {
    return new SyncException(
        "Synchronize " + name + " is being run by another host or thread. Try again later");
  }

  private void note(Changes changes) {
    differences = changes.listed.toComparison(List.of()).differences();
    conflicts = changes.conflicts();
  }

  private SynchronizeReport report(long rejected, List<Reject> rejects, List<String> notices) {
    return new SynchronizeReport(
        applied.getOrDefault(Operation.INSERT, 0L),
        applied.getOrDefault(Operation.UPDATE, 0L),
        applied.getOrDefault(Operation.DELETE, 0L),
        rejected,
        conflicts,
        rejects,
        differences,
        List.copyOf(notices),
        Duration.ofNanos(System.nanoTime() - started));
  }

  private final class Detector implements ChangeDetector {
    @Override
    public void open(Run plain) {
      ComparingRun run = (ComparingRun) plain;
      Optional<Checkpoint> before = run.checkpoint(MARKS);
      try (Changes changes = new Changes(instruction, table -> run.log(BASELINE, table))) {
        changes.find(
            before.map(marks -> marks.requireVersion(1).text().lines().toList()).orElse(List.of()),
            run::notice);
        if (!changes.objections().isEmpty()) {
          throw new SyncException(
              String.join(". ", changes.objections()) + ". Nothing was changed");
        }
        note(changes);
        // Rows that stay different would not be looked at again from newer marks.
        if (write(run, changes) && !changes.marks().isEmpty()) {
          run.deliverShaped(
              MARKS, sink -> sink.commit(Checkpoint.of(1, String.join("\n", changes.marks()))));
        }
      }
    }

    /** Returns whether all changes were applied. */
    private boolean write(ComparingRun run, Changes changes) {
      List<DirectionWriter> writers =
          changes.directions.stream()
              .filter(direction -> !direction.work().isEmpty())
              .map(direction -> new DirectionWriter(instruction, changes, direction))
              .toList();
      for (DirectionWriter writer : writers) {
        writer
            .prepare()
            .get(0)
            .triggers()
            .forEach(trigger -> run.notice("The trigger " + trigger + " fires for these changes"));
      }
      Baseline baseline = changes.baseline;
      if (baseline != null) {
        baseline.beforeWriting(run);
      }
      for (DirectionWriter writer : writers) {
        current = writer;
        run.deliverShaped(
            "changes",
            sink -> {
              sink.forgetRejects(writer.direction().into.schema());
              writer.direction().work().forEach(rows -> rows.read(sink::send));
            });
        instruction
            .caps
            .keySet()
            .forEach(operation -> applied.merge(operation, writer.applied(operation), Long::sum));
        writer.finish(run::notice);
        if (baseline != null) {
          baseline.written(run, writer.direction(), writer.unappliedKeys());
        }
      }
      return writers.stream().allMatch(DirectionWriter::hasAppliedAll);
    }

    @Override
    public boolean needsState() {
      return false;
    }

    @Override
    public String strategy() {
      return "Synchronize";
    }
  }

  private final class Writer implements BatchWriter {
    private final Optional<StateStore> store =
        Optional.ofNullable(instruction.name).map(name -> instruction.store());

    @Override
    public WriterSession open() {
      return (state, outcomes) -> requireNonNull(current).begin(state, outcomes);
    }

    @Override
    public PageSize pageSize() {
      return new PageSize(instruction.batchSize, PageSize.DEFAULT.bytes());
    }

    @Override
    public Optional<StateStore> stateStore() {
      return store;
    }
  }
}
