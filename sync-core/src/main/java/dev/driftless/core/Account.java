package dev.driftless.core;

import dev.driftless.core.internal.Stored;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A task's entry in the {@link Ledger}.
 *
 * @param holder names the one copy of the task that may commit, or is 0 for none
 * @param table that of the task's last unit
 * @param counts of all units that any copy has committed
 */
record Account(long holder, String table, Counts counts) {
  static final Account NEW = new Account(0, "", Counts.NONE);

  Account heldBy(long other) {
    return new Account(other, table, counts);
  }

  /** Changes a stored account, and locks it until the transaction ends. Empty if it is gone. */
  static Optional<Account> change(
      StateTransaction state, byte[] key, UnaryOperator<Account> change) {
    return Ledger.change(state, key, value -> change.apply(decode(value)).encode())
        .map(Account::decode);
  }

  byte[] encode() {
    return Stored.putString(Stored.begin(128).putLong(holder), table)
        .putLong(counts.units())
        .putLong(counts.rows())
        .putLong(counts.written())
        .putLong(counts.deleted())
        .putLong(counts.rejected())
        .toArray();
  }

  static Account decode(byte[] value) {
    Stored in = new Stored(value, "account of a task");
    return new Account(
        in.nextLong(),
        in.nextString(),
        new Counts(in.nextLong(), in.nextLong(), in.nextLong(), in.nextLong(), in.nextLong()));
  }
}
