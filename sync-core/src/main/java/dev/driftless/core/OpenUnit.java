package dev.driftless.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One unit in progress: its rows, its rejects, its state and its checkpoint. For one thread. */
final class OpenUnit implements AutoCloseable {
  private final Attempt attempt;
  private final Position position;
  private final StateTransaction state;
  private final Tally.Unit counts;
  private final List<Reject> unstored = new ArrayList<>();
  private final Set<List<Object>> tables = new HashSet<>();
  private final RowStates rowStates = new RowStates();
  private final RecentChanges recent = new RecentChanges();
  private @Nullable WriteUnit unit;

  OpenUnit(Attempt attempt, Position position) {
    this.attempt = attempt;
    this.position = position;
    this.state = attempt.lease().begin();
    this.counts = attempt.tally().beginUnit(unstored::add, attempt.rejects().mayHaveAny());
  }

  StateTransaction state() {
    return state;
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
      unit = attempt.session().begin(attempt.sharesTransactions() ? state : null, counts);
    }
    attempt.rejects().retire(rows, purpose, state);
    if (purpose == Purpose.CHANGES && !netChanges) {
      recent.add(rows);
      rowStates.sentAgain(rows);
    }
    unit.write(
        position.nextBatch(
            rows, purpose, netChanges, tables.add(List.of(rows.schema().name(), purpose))));
    storeRejects();
    counts.handedOver(rows);
  }

  private void storeRejects() {
    if (!unstored.isEmpty()) {
      List<Reject> standing = recent.standing(unstored);
      standing.forEach(rowStates::rejected);
      attempt.rejects().store(standing, state);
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
    attempt.abort().check();
    if (unit != null) {
      unit.settle(later);
      storeRejects();
      counts.checkUnresolved(() -> RejectLog.count(state));
      unit.commit();
    }
    rowStates.storeIn(state);
    position.move(checkpoint, state);
    try {
      state.commit();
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
    try (StateTransaction closedLast = state) {
      WriteUnit open = unit;
      unit = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
