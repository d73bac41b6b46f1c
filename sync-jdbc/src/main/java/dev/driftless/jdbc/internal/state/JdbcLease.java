package dev.driftless.jdbc.internal.state;

import dev.driftless.core.Lease;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.cluster.Lendable;
import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Address;
import java.time.Duration;

/** A lease whose token fences each of its transactions. */
record JdbcLease(StateTables tables, long pipeline, long token, Duration term, Runnable onGivenUp)
    implements Lease, Lendable<Lease> {
  private static final String OURS = "{pipeline} = ? AND {lease_token} = ?";

  /** Well above the interval at which a waiting unit shows that it is alive. */
  private static final Duration LEAST_IDLE_LIMIT = Duration.ofSeconds(10);

  /** The server ends the transaction of a frozen holder, whose locks would stall the next. */
  @Override
  public StateTransaction begin() {
    Duration idleLimit = term.compareTo(LEAST_IDLE_LIMIT) > 0 ? term : LEAST_IDLE_LIMIT;
    return new JdbcStateTransaction(this, tables.database().begin(Access.WRITE, idleLimit));
  }

  @Override
  public boolean renew() {
    return tables.database().ask(tx -> renew(tx) || isHeld(tx));
  }

  private boolean renew(Transaction tx) {
    String sql =
        "UPDATE {driftless_pipeline} SET {lease_expires} = "
            + tx.dialect().sessions().clockMillis()
            + " + ? WHERE "
            + OURS;
    return tx.execute(tables.sql(sql), term.toMillis(), pipeline, token) == 1;
  }

  private boolean isHeld(Transaction tx) {
    return !tx.strings(
            tables.sql(
                "SELECT 1 FROM " + tx.dialect().sessions().shareLock("{driftless_pipeline}", OURS)),
            pipeline,
            token)
        .isEmpty();
  }

  /** Makes sure that nobody has taken the lease, or can before this transaction ends. */
  void fence(Transaction tx) {
    // Where one transaction writes at a time, the heartbeat may not get its turn between units.
    if (!(tx.dialect().sessions().singleWriter() ? renew(tx) : isHeld(tx))) {
      throw new SyncException("Another host has taken over its lease");
    }
  }

  /** The borrower is fenced by the same token, and neither renews nor closes the lease. */
  @Override
  public Portable<Lease> lend() {
    return new Lent(tables.database().address(), tables.schema(), pipeline, token, term);
  }

  private record Lent(Address address, String schema, long pipeline, long token, Duration term)
      implements Portable<Lease> {
    @Override
    public Lease open(Site site) {
      StateTables tables = new StateTables(address.open(site).connections(), schema);
      return new JdbcLease(tables, pipeline, token, term, () -> {});
    }
  }

  @Override
  public void close() {
    onGivenUp.run();
    tables
        .database()
        .write(
            tx ->
                tx.execute(
                    tables.sql("UPDATE {driftless_pipeline} SET {lease_expires} = 0 WHERE " + OURS),
                    pipeline,
                    token));
  }
}
