package dev.driftless.core;

import dev.driftless.core.internal.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The counts of one run, and its error budget. Thread-safe. */
final class Tally {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
  static final int LISTED_REJECTS = 1000;

  private final String pipeline;
  private final Occasion occasion;
  private final long budget;
  private final boolean rejectsAreStored;
  private final Consumer<Progress> listener;
  private final long started = System.nanoTime();
  private final List<Reject> rejects = new ArrayList<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private final Set<String> triggers = new LinkedHashSet<>();
  private final Set<Unit> uncommitted = new LinkedHashSet<>();
  private final Map<String, Checkpoint> reached = new HashMap<>();
  private final Object listening = new Object();
  private long written;
  private long deleted;
  private long rejected;
  private long handedOver;
  private long advances;
  private OptionalLong expected = OptionalLong.empty();
  private boolean resumed;

  /** The table of the last page; null before the first, and once the run has caught up. */
  private @Nullable String lastTable;

  private long caughtUpAt = started;
  private long rowsWhenCaughtUp;

  Tally(String pipeline, Occasion occasion, boolean rejectsAreStored, Consumer<Progress> listener) {
    this.occasion = occasion;
    long budget = occasion.errorBudget();
    if (budget < 0) {
      throw new IllegalArgumentException("continueOnErrors must be at least 0, not " + budget);
    }
    this.pipeline = pipeline;
    this.budget = budget;
    this.rejectsAreStored = rejectsAreStored;
    this.listener = listener;
  }

  /** The counts of one unit, which join the run's when it commits. */
  final class Unit implements Outcomes {
    private final List<Reject> listed = new ArrayList<>();
    private final Consumer<Reject> store;
    private final boolean earlierRejects;
    private long unitWritten;
    private long unitDeleted;
    private long unitRejected;
    private long unitRows;
    private String table = "";

    private Unit(Consumer<Reject> store, boolean earlierRejects) {
      this.store = store;
      this.earlierRejects = earlierRejects;
    }

    @Override
    public boolean hasRejects() {
      return earlierRejects || unitRejected > 0;
    }

    @Override
    public long tolerated() {
      synchronized (Tally.this) {
        return Math.max(0, budget - (occasion.following() ? unitRejected : rejected));
      }
    }

    @Override
    public void written(long rows) {
      unitWritten += rows;
    }

    @Override
    public void deleted(long rows) {
      unitDeleted += rows;
    }

    @Override
    public void rejected(Reject reject) {
      store.accept(reject);
      synchronized (Tally.this) {
        unitRejected++;
        list(listed, reject);
        rejected++;
        checkBudget(reject, occasion.following() ? unitRejected : rejected);
      }
    }

    /**
     * A run that follows its source has no end, so its budget counts the rejects that still stand.
     */
    void checkUnresolved(LongSupplier stored) {
      if (occasion.following() && !listed.isEmpty()) {
        checkTotal(stored.getAsLong());
      }
    }

    /** Holds the budget against a count that includes this unit's rejects, of which it has some. */
    void checkTotal(long count) {
      checkBudget(listed.get(listed.size() - 1), count);
    }

    Counts counts() {
      return new Counts(1, unitRows, unitWritten, unitDeleted, unitRejected);
    }

    List<Reject> listed() {
      return listed;
    }

    /** That of its last page, or empty. */
    String table() {
      return table;
    }

    private void checkBudget(Reject reject, long count) {
      if (count > budget) {
        throw new SyncException(
            "Rejected %s. That is bad row %s, and %s. Mend it, or raise continueOnErrors"
                .formatted(
                    reject, count, budget == 0 ? "none is tolerated" : "the limit is " + budget));
      }
    }

    void handedOver(Rows page) {
      table = page.schema().name();
      unitRows += page.count();
      tell(table, page.count());
    }

    void committed(Position position) {
      synchronized (Tally.this) {
        uncommitted.remove(this);
        written += unitWritten;
        deleted += unitDeleted;
        listed.forEach(reject -> list(rejects, reject));
        if (unitRows > 0) {
          occasion.delivered().accept(unitWritten + unitDeleted);
          reached(position);
        }
      }
    }
  }

  /** Counts rows as handed over, and tells the listener, one event at a time. */
  private void tell(String table, long rows) {
    synchronized (listening) {
      Progress progress;
      synchronized (this) {
        handedOver += rows;
        lastTable = table;
        progress = new Progress(pipeline, table, handedOver, expected, rejected, elapsed());
      }
      try {
        listener.accept(progress);
      } catch (RuntimeException e) {
        LOG.warn("The progress listener of pipeline {} failed", pipeline, e);
      }
    }
  }

  /** Counts units that another process has committed, the last of them for this table. */
  void add(Counts counts, String table) {
    synchronized (this) {
      written += counts.written();
      deleted += counts.deleted();
      rejected += counts.rejected();
      advances += counts.units();
    }
    if (counts.rows() > 0) {
      occasion.delivered().accept(counts.written() + counts.deleted());
      tell(table, counts.rows());
    }
  }

  /** Lists rejects that {@link #add} has counted. */
  synchronized void addListed(List<Reject> counted) {
    counted.forEach(reject -> list(rejects, reject));
  }

  /** Counts the rejects of a unit that another process has rolled back. */
  synchronized void addUncommitted(long count, List<Reject> listed) {
    Unit unit = beginUnit(reject -> {}, false);
    unit.unitRejected = count;
    unit.listed.addAll(listed);
    rejected += count;
  }

  synchronized long uncommittedRejected() {
    return uncommitted.stream().mapToLong(unit -> unit.unitRejected).sum();
  }

  synchronized List<Reject> uncommittedRejects() {
    return uncommitted.stream().flatMap(unit -> unit.listed.stream()).toList();
  }

  synchronized long rejected() {
    return rejected;
  }

  private void list(List<Reject> list, Reject reject) {
    if (!rejectsAreStored || list.size() < LISTED_REJECTS) {
      list.add(reject);
    }
  }

  synchronized Unit beginUnit(Consumer<Reject> store, boolean earlierRejects) {
    Unit unit = new Unit(store, earlierRejects);
    uncommitted.add(unit);
    return unit;
  }

  /** Takes back the counts of units that were rolled back, before their rows are read again. */
  synchronized void forgetUncommitted() {
    for (Unit unit : uncommitted) {
      rejected -= unit.unitRejected;
      handedOver -= unit.unitRows;
    }
    uncommitted.clear();
  }

  /** Notes where a stream has come to. Coming to the same place again is no advance. */
  synchronized void reached(Position position) {
    Checkpoint checkpoint = position.checkpoint();
    if (checkpoint != null && !checkpoint.equals(reached.put(position.stream(), checkpoint))) {
      advances++;
    }
  }

  /** How many committed units have brought the run nearer to its end. */
  synchronized long advances() {
    return advances;
  }

  synchronized boolean hasResumed() {
    return resumed;
  }

  synchronized void expect(long moreRows) {
    expected = moreRows < 0 ? OptionalLong.empty() : OptionalLong.of(handedOver + moreRows);
  }

  synchronized void caughtUp() {
    lastTable = null;
    caughtUpAt = System.nanoTime();
    rowsWhenCaughtUp = handedOver;
  }

  /** What has been handed over since the run began or last caught up, if anything. */
  synchronized Optional<Progress> progress() {
    return Optional.ofNullable(lastTable)
        .map(
            table ->
                new Progress(
                    pipeline,
                    table,
                    handedOver - rowsWhenCaughtUp,
                    expected.stream().map(rows -> rows - rowsWhenCaughtUp).findAny(),
                    rejected,
                    Duration.ofNanos(System.nanoTime() - caughtUpAt)));
  }

  synchronized void resumed() {
    resumed = true;
    notice("Resumed an unfinished load. The rest of it comes from a new snapshot of the source");
  }

  synchronized void notice(String text) {
    if (notices.add(text)) {
      LOG.info("Pipeline {}: {}", pipeline, Names.oneLine(text));
    }
  }

  synchronized void triggers(List<String> names) {
    triggers.addAll(names);
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - started);
  }

  synchronized SyncReport report(SyncReport.Outcome outcome) {
    List<Reject> all = new ArrayList<>(rejects);
    uncommittedRejects().forEach(reject -> list(all, reject));
    return new SyncReport(
        pipeline,
        outcome,
        written,
        deleted,
        rejected,
        List.copyOf(all),
        resumed,
        List.copyOf(triggers),
        List.copyOf(notices),
        elapsed());
  }
}
