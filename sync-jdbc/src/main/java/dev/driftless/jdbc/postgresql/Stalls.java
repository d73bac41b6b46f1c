package dev.driftless.jdbc.postgresql;

import dev.driftless.jdbc.dialect.Transaction;
import java.time.Duration;

/**
 * Ends the library's own transactions whose client has fallen silent, once another has waited for a
 * lock in vain. The server's limit on idle transactions does not apply in the middle of a {@code
 * COPY} or a batch, so a frozen host or a dead link would keep its locks for good.
 */
final class Stalls {
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /** The first key of the advisory lock that marks a transaction. The second is its limit. */
  private static final int MARK = 0x44726674;

  /**
   * A start in the future means that the clock was set back, which also stops the server's timers.
   */
  private static final String END =
      """
      SELECT pg_terminate_backend(pid) FROM pg_locks l JOIN pg_stat_activity a USING (pid)
      WHERE l.locktype = 'advisory' AND l.classid = %s AND l.objsubid = 2
        AND a.datname = current_database() AND a.usename = current_user AND a.wait_event = 'ClientRead'
        AND abs(extract(epoch FROM clock_timestamp() - a.state_change)) > CAST(l.objid AS bigint)
      """
          .formatted(MARK);

  private Stalls() {}

  /**
   * A statement that lets others end its transaction when one statement has waited so long for it.
   */
  static String mark(Duration limit) {
    return "SELECT pg_advisory_xact_lock_shared(" + MARK + ", " + limit.toSeconds() + ")";
  }

  static void endIfTheyBlock(Transaction tx) {
    tx.afterwards(
        () -> {
          if (tx.lastSqlState().equals(LOCK_NOT_AVAILABLE)) {
            tx.execute(END);
            tx.connection().rollback();
          }
        });
  }
}
