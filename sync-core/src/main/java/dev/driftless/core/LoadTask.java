package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.LogContext;
import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.core.internal.cluster.Tasks;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some splits of a load, as a plain value that another process runs on one lane. It connects once
 * for all of them. Run again, it passes over those that have been delivered.
 */
final class LoadTask implements Portable<LoadTask.Result> {

  /** A task's end. What it committed is in the {@link Ledger}; these rejects were rolled back. */
  static final class Result implements Serializable {
    private final @Nullable SyncException failure;
    private final long rejected;
    private final byte[] rejects;

    private Result(@Nullable SyncException failure, Tally tally) {
      this.failure = failure;
      this.rejected = tally.uncommittedRejected();
      this.rejects = RejectLog.encodeAll(tally.uncommittedRejects());
    }

    /** Throws the task's failure, if it had one. */
    void accept(Tally run) {
      if (failure != null) {
        run.addUncommitted(rejected, RejectLog.decodeAll(rejects));
        throw failure;
      }
    }
  }

  private final Shipment shipment;
  private final byte[] account;
  private final List<List<Split>> groups;

  LoadTask(Shipment shipment, byte[] account, List<List<Split>> groups) {
    this.shipment = shipment;
    this.account = account;
    this.groups = groups;
  }

  @Override
  public Result open(Site site) {
    return LogContext.call(shipment.pipeline(), () -> run(site));
  }

  private Result run(Site site) {
    Attempt attempt = shipment.attempt(site);
    try (WriterSession session = attempt.session()) {
      Ticket ticket = new Ticket(attempt.lease(), account);
      try {
        deliver(attempt, ticket, site);
        return new Result(null, attempt.tally());
      } catch (RuntimeException e) {
        SyncException failure = Tasks.forTheRun(e);
        ticket.requireHeld(attempt.state());
        return new Result(failure, attempt.tally());
      }
    }
  }

  private void deliver(Attempt attempt, Ticket ticket, Site site) {
    List<List<Split>> left =
        groups.stream()
            .map(group -> ticket.hasHistory() ? undelivered(group, attempt.state()) : group)
            .filter(group -> !group.isEmpty())
            .toList();
    TableLoad[] sources = new TableLoad[shipment.sources().size()];
    left.stream()
        .flatMap(List::stream)
        .mapToInt(Split::table)
        .distinct()
        .forEach(table -> sources[table] = shipment.sources().get(table).open(site));
    List<Shape> shapes =
        attempt
            .shapes()
            .announce(shipment.sources().stream().map(Shipment.Source::schema).toList());
    if (shipment.mode() == LoadMode.KEEP) {
      attempt.prepare(shapes.stream().map(Shape::output).toList(), Purpose.LOAD);
    }
    long epoch = Load.progress(attempt.state()).epoch();
    SplitCopier copier =
        new SplitCopier(attempt, table -> sources[table], shapes, shipment.mode(), epoch, ticket);
    SplitRunner.onThreads(attempt, copier, 1).run(left);
  }

  private static List<Split> undelivered(List<Split> splits, StateView state) {
    return splits.stream()
        .filter(split -> state.get(Split.DELIVERED, split.id().getBytes(UTF_8)) == null)
        .toList();
  }
}
