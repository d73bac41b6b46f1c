package dev.driftless.core;

import dev.driftless.core.internal.Scans;
import dev.driftless.core.internal.Stored;
import dev.driftless.core.internal.cluster.Tasks;
import dev.driftless.core.value.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/**
 * What the tasks of one job share through the state store: an {@link Account} for each, the run's
 * count of bad rows, and the rejects for its report. A task writes them with its rows, through its
 * {@link Ticket}, so the report is exact however tasks die or repeat. Once the ledger is closed, no
 * task of the job can commit. For one thread.
 */
final class Ledger {
  static final String SPACE = ".load.tasks";

  /** The first byte of a key, so that accounts sort first. */
  private static final byte ACCOUNT = 0;

  static final byte REJECTS = 2;
  private static final byte SPENT = 1;

  private final Attempt attempt;
  private final long job = ThreadLocalRandom.current().nextLong();
  private final Counts[] merged;
  private boolean rejectsMerged;

  Ledger(Attempt attempt, int tasks) {
    this.attempt = attempt;
    this.merged = new Counts[tasks];
    Arrays.fill(merged, Counts.NONE);
    List<StateEntry> entries = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      entries.add(new StateEntry(key(task), Account.NEW.encode()));
    }
    entries.add(new StateEntry(spentKey(), count(attempt.tally().rejected())));
    attempt.store(
        state -> {
          state.clear(SPACE);
          state.put(SPACE, entries);
        });
  }

  /** The key of a task's account. */
  byte[] key(int task) {
    return new Bytes(13).putByte(ACCOUNT).putLong(job).putInt(task).toArray();
  }

  private static byte[] spentKey() {
    return new byte[] {SPENT};
  }

  private static byte[] count(long count) {
    return Stored.begin(9).putLong(count).toArray();
  }

  private static long count(byte[] value) {
    return new Stored(value, "count of rejects").nextLong();
  }

  /** Adds to the run's count of bad rows, which it returns and locks. */
  static long spend(StateTransaction state, long rejects) {
    return count(
        change(state, spentKey(), value -> count(count(value) + rejects))
            .orElseThrow(Tasks.Superseded::new));
  }

  /** Returns the new value, or empty if the entry is gone. */
  static Optional<byte[]> change(StateTransaction state, byte[] key, UnaryOperator<byte[]> change) {
    for (byte[] old = state.get(SPACE, key); old != null; old = state.get(SPACE, key)) {
      byte[] next = change.apply(old);
      if (state.compareAndSet(SPACE, key, old, next)) {
        return Optional.of(next);
      }
    }
    return Optional.empty();
  }

  /** Brings the run's counts up to date. */
  void look() {
    List<StateEntry> accounts = attempt.state().scan(SPACE, null, merged.length);
    for (int task = 0; task < accounts.size(); task++) {
      // A host that has taken over the lease has accounts of its own.
      if (Arrays.equals(accounts.get(task).key(), key(task))) {
        merge(task, Account.decode(accounts.get(task).value()));
      }
    }
  }

  private void merge(int task, Account account) {
    if (account.counts().units() > merged[task].units()) {
      attempt.tally().add(account.counts().minus(merged[task]), account.table());
      merged[task] = account.counts();
    }
  }

  /**
   * Merges the last counts and removes the accounts. It ends with no passing fault, since another
   * attempt must not begin while a task of this one can commit.
   */
  void close() {
    Abort.cleanUp(() -> attempt.retries().call(attempt.label(), attempt.abort(), this::tryToClose));
  }

  private boolean tryToClose() {
    List<Account> last = new ArrayList<>();
    List<Reject> rejects = new ArrayList<>();
    try (StateTransaction state = attempt.lease().begin()) {
      for (int task = 0; task < merged.length; task++) {
        // This waits for a unit that is committing.
        last.add(Account.change(state, key(task), open -> open.heldBy(-1)).orElse(Account.NEW));
      }
      if (!rejectsMerged && last.stream().anyMatch(account -> account.counts().rejected() > 0)) {
        Scans.forEach(
            state,
            SPACE,
            10,
            entry -> {
              if (entry.key()[0] == REJECTS && rejects.size() < Tally.LISTED_REJECTS) {
                rejects.addAll(RejectLog.decodeAll(entry.value()));
              }
            });
      }
      state.clear(SPACE);
      state.commit();
      return true;
    } finally {
      // Not before, as a listener could keep the transaction waiting.
      for (int task = 0; task < last.size(); task++) {
        merge(task, last.get(task));
      }
      attempt.tally().addListed(rejects);
      rejectsMerged |= !rejects.isEmpty();
    }
  }
}
