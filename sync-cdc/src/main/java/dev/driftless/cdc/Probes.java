package dev.driftless.cdc;

import dev.driftless.cdc.internal.probe.QueryProbe;
import dev.driftless.cdc.internal.probe.TableProbes;
import dev.driftless.core.Probe;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Table;

/**
 * Probes that are queries. Each runs in a read-only transaction, under its time-out, on the
 * database that its table comes from, which need not be the one that the pipeline reads.
 */
public final class Probes {
  private Probes() {}

  /** Sees inserts, deletes, and updates that raise a column's maximum. Counting reads all keys. */
  public static Probe countAndMax(Table table, String column) {
    return TableProbes.of(table.source(), true, column);
  }

  /** Sees a change in the number of rows: no update, and no insert that a delete cancels. */
  public static Probe count(Table table) {
    return TableProbes.of(table.source(), true, null);
  }

  /**
   * Sees a column's maximum change, and so no delete below it. With an index, it reads one entry.
   */
  public static Probe max(Table table, String column) {
    return TableProbes.of(table.source(), false, column);
  }

  /**
   * PostgreSQL's own counters of inserts, updates and deletes, with partitions and TRUNCATE. It
   * does not read the table. The counters lag by up to 10 seconds, and also count what was rolled
   * back.
   *
   * @throws IllegalArgumentException on any other database
   */
  public static Probe tableCounters(Table table) {
    return TableProbes.counters(table.source());
  }

  /** One SELECT or WITH query that gives one row of at most 8 columns. */
  public static Probe query(Database database, String sql) {
    return QueryProbe.custom(database.query("probe", sql).source().database(), sql);
  }
}
