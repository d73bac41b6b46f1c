package dev.driftless.core;

import dev.driftless.core.internal.cluster.Tasks;
import dev.driftless.core.value.Bytes;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/**
 * The right of one copy of a task to commit. Taking it shuts out all earlier copies, so the splits
 * that are delivered by then are all that those will ever deliver. Thread-safe.
 */
final class Ticket implements OpenUnit.LastStep {
  private final byte[] key;
  private final long holder = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  private final boolean history;

  Ticket(Lease lease, byte[] key) {
    this.key = key;
    try (StateTransaction state = lease.begin()) {
      history = change(state, account -> account.heldBy(holder)).counts().units() > 0;
      state.commit();
    }
  }

  /** Whether an earlier copy has delivered splits. */
  boolean hasHistory() {
    return history;
  }

  private Account change(StateTransaction state, UnaryOperator<Account> change) {
    return Account.change(state, key, change).orElseThrow(Tasks.Superseded::new);
  }

  /** Books a unit, unless its rejects are more than the run has left, or this copy is shut out. */
  @Override
  public void take(Tally.Unit unit, StateTransaction state) {
    Counts counts = unit.counts();
    Counts all =
        change(state, held -> new Account(ours(held), unit.table(), held.counts().plus(counts)))
            .counts();
    if (counts.rejected() > 0) {
      unit.checkTotal(Ledger.spend(state, counts.rejected()));
      if (all.rejected() - counts.rejected() < Tally.LISTED_REJECTS) {
        byte[] entry =
            new Bytes(32).putByte(Ledger.REJECTS).put(key).putLong(all.units()).toArray();
        state.put(Ledger.SPACE, List.of(new StateEntry(entry, RejectLog.encodeAll(unit.listed()))));
      }
    }
  }

  private long ours(Account account) {
    if (account.holder() != holder) {
      throw new Tasks.Superseded();
    }
    return holder;
  }

  /** A copy that is shut out can fail on the rows of the next, which must not fail the run. */
  void requireHeld(StateView state) {
    byte[] account = state.get(Ledger.SPACE, key);
    ours(account == null ? Account.NEW : Account.decode(account));
  }
}
