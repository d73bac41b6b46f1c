package dev.driftless.core;

import dev.driftless.core.internal.Spill;
import dev.driftless.core.internal.compare.HashLog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One unit in progress: its rows, its rejects, its state and its checkpoint. For one thread. */
final class OpenUnit implements AutoCloseable {

  /** What a unit does just before it commits, when all its rejects are known. It may refuse. */
  interface LastStep {
    LastStep NONE = (counts, state) -> {};

    void take(Tally.Unit counts, StateTransaction state);
  }

  private final Attempt attempt;
  private final Position position;

  private final Tally.Unit counts;
  private final List<Reject> unstored = new ArrayList<>();
  private final Set<List<Object>> tables = new HashSet<>();
  private final RowStates rowStates = new RowStates();
  private final RecentChanges recent = new RecentChanges();
  private final UnitLogs logs;
  private @Nullable StateTransaction state;
  private @Nullable WriteUnit unit;

  OpenUnit(Attempt attempt, Position position) {
    this.attempt = attempt;
    this.position = position;
    this.logs = new UnitLogs(attempt.reconciles());
    this.counts = attempt.tally().beginUnit(unstored::add, attempt.rejects().mayHaveAny());
  }

  /** Unless the rows commit with it, the store sees nothing of it until they have been sent. */
  StateTransaction state() {
    if (state == null) {
      state =
          attempt.sharesTransactions()
              ? attempt.lease().begin()
              : new PostponedState(attempt.lease(), attempt.state());
    }
    return state;
  }

  /** The transaction once no destination is waited for. */
  private StateTransaction begun() {
    return state() instanceof PostponedState postponed ? postponed.begin() : state();
  }

  void keepAlive() {
    if (state != null) {
      state.keepAlive();
    }
  }

  /**
   * Logs the entries of rows that are about to be written. Where the rows cannot be taken back, the
   * entries are committed first, so that after a failure their keys are known to be in doubt.
   */
  void log(HashLog log, Rows entries, boolean first) {
    if (attempt.sharesTransactions()) {
      logs.add(log, entries, first, state());
    } else {
      attempt.store(ahead -> logs.add(log, entries, first, ahead));
    }
  }

  /** The state as this unit sees it. Its open writes could block a read from outside. */
  StateView view() {
    return attempt.sharesTransactions() ? state() : attempt.state();
  }

  /** Copies a log as it will be once this unit has committed. */
  void copy(HashLog log, Spill segments) {
    if (state != null) {
      logs.storeWaiting(state);
    }
    logs.copy(log, view(), segments);
  }

  private void remember(Deliveries deliveries, Rows rows, boolean first) {
    HashLog log = deliveries.log(rows.schema(), view());
    if (!attempt.session().readsBack()) {
      log(log, log.entries(Deliveries.hashed(rows)), first);
    } else if (attempt.sharesTransactions() && !first) {
      logs.addCertain(log, log.entries(rows), state());
    } else {
      log(log, log.entries(rows), first);
    }
  }

  RowStates rowStates() {
    return rowStates;
  }

  void write(Rows rows, Purpose purpose) {
    write(rows, purpose, false);
  }

  void write(Rows rows, Purpose purpose, boolean netChanges) {
    attempt.abort().check();
    if (unit == null) {
      unit = attempt.session().begin(attempt.sharesTransactions() ? state() : null, counts);
    }
    boolean startsTable = tables.add(List.of(rows.schema().name(), purpose));
    Deliveries deliveries = attempt.deliveries().orElse(null);
    if (deliveries != null && purpose != Purpose.KEYS && !rows.schema().key().isEmpty()) {
      remember(deliveries, rows, startsTable && purpose == Purpose.REPLACE);
    }
    attempt.rejects().retire(rows, purpose, this::state);
    if (purpose == Purpose.CHANGES && !netChanges) {
      recent.add(rows);
      rowStates.sentAgain(rows);
    }
    unit.write(position.nextBatch(rows, purpose, netChanges, startsTable));
    storeRejects();
    counts.handedOver(rows);
  }

  private void storeRejects() {
    if (!unstored.isEmpty()) {
      List<Reject> standing = recent.standing(unstored);
      standing.forEach(rowStates::rejected);
      standing.forEach(reject -> logs.rejected(reject.row()));
      attempt.rejects().store(standing, state());
      unstored.clear();
    }
  }

  /** Commits, with the stream's checkpoint left where it is. */
  void commit() {
    commit(position.checkpoint(), null);
  }

  /**
   * Commits.
   *
   * @param later see {@link WriteUnit#settle}
   */
  void commit(@Nullable Checkpoint checkpoint, @Nullable Consumer<Rows> later) {
    commit(checkpoint, later, LastStep.NONE);
  }

  void commit(@Nullable Checkpoint checkpoint, @Nullable Consumer<Rows> later, LastStep step) {
    attempt.abort().check();
    if (unit != null) {
      unit.settle(later);
      storeRejects();
      counts.checkUnresolved(() -> RejectLog.count(state()));
      unit.commit();
    }
    StateTransaction last = begun();
    logs.confirm(last);
    rowStates.storeIn(last);
    position.move(checkpoint, last);
    step.take(counts, last);
    try {
      last.commit();
    } catch (RuntimeException doubt) {
      close();
      if (!tookEffect(doubt)) {
        throw doubt;
      }
    }
    counts.committed(position);
  }

  private boolean tookEffect(RuntimeException doubt) {
    try {
      return attempt
          .retries()
          .call(attempt.label(), attempt.abort(), () -> position.isStoredIn(attempt.state()));
    } catch (RuntimeException e) {
      SyncException unknown =
          new SyncException(
              "A commit failed, and only the next run can tell whether it took effect: "
                  + doubt.getMessage(),
              doubt);
      unknown.addSuppressed(e);
      throw unknown;
    }
  }

  @Override
  public void close() {
    Abort.cleanUp(this::release);
  }

  private void release() {
    try (logs;
        StateTransaction closedLast = state) {
      WriteUnit open = unit;
      unit = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
