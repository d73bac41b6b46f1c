package dev.driftless.cdc.postgresql;

import dev.driftless.cdc.dialect.OpenWrites;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.Set;
import java.util.TreeSet;

/** Every transaction holds a lock on its own virtual id, which any role can see, written or not. */
final class PgOpenWrites implements OpenWrites {
  private static final String PREPARED = "prepared ";

  /** On a standby: some transaction of the primary below this id has not ended. */
  private static final String BELOW = "below ";

  @Override
  public Set<String> open(Transaction tx) {
    // Prepared ones are read second, so that one which is prepared meanwhile is in either list.
    Set<String> open =
        new TreeSet<>(
            tx.strings(
                """
                SELECT l.virtualxid FROM pg_locks l JOIN pg_stat_activity a USING (pid)
                WHERE l.locktype = 'virtualxid' AND l.virtualxid = l.virtualtransaction
                  AND pid <> pg_backend_pid() AND a.datname = current_database() AND a.usesysid IS NOT NULL
                """));
    open.addAll(
        tx.strings(
            """
            SELECT '%s' || transaction FROM pg_prepared_xacts WHERE database = current_database()
            UNION ALL SELECT '%s' || txid_snapshot_xmax(s) FROM txid_current_snapshot() s
            WHERE pg_is_in_recovery() AND txid_snapshot_xmin(s) < txid_snapshot_xmax(s)
            """
                .formatted(PREPARED, BELOW)));
    return open;
  }

  @Override
  public Set<String> stillOpen(Transaction tx, Set<String> before) {
    if (before.isEmpty()) {
      return before;
    }
    // The list of sessions is otherwise the same all through a transaction.
    long oldest =
        Long.parseLong(
            tx.strings(
                    "SELECT txid_snapshot_xmin(txid_current_snapshot()), pg_stat_clear_snapshot()")
                .get(0));
    Set<String> now = open(tx);
    Set<String> left = new TreeSet<>();
    for (String name : before) {
      if (name.startsWith(BELOW)
          ? oldest < Long.parseLong(name.substring(BELOW.length()))
          : now.contains(name)) {
        left.add(name);
      } else if (!name.startsWith(BELOW) && !name.startsWith(PREPARED)) {
        // It may have been prepared, and then has another name.
        now.stream().filter(other -> other.startsWith(PREPARED)).forEach(left::add);
      }
    }
    return left;
  }
}
