package dev.driftless.cdc.postgresql;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.CdcDialect;
import dev.driftless.cdc.dialect.Explain;
import dev.driftless.cdc.dialect.OpenWrites;
import dev.driftless.cdc.dialect.Syntax;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.postgresql.PostgreSql;
import java.util.List;
import java.util.Optional;

/** PostgreSQL 13 and later. */
public final class PgCdc implements CdcDialect {

  /** An escape string means the same under every setting of the server. */
  static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /** A query for the oids of a table, its partitions and its heirs, or for none if it is gone. */
  static String tree(TableName table) {
    return ("WITH RECURSIVE tree(oid) AS (SELECT CAST(to_regclass(%s) AS oid)"
            + " UNION SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid) SELECT oid FROM tree")
        .formatted(literal(new PostgreSql().quote(table)));
  }

  @Override
  public Syntax syntax() {
    return Syntax.STANDARD
        .withQuote("(?<![\\w$])[Ee]'(?:[^'\\\\]|\\\\.|'')*+'")
        .withQuote("(?<![\\w$])(?<tag>\\$\\w*\\$).*?\\k<tag>");
  }

  @Override
  public Capture capture() {
    return new PgCapture();
  }

  @Override
  public OpenWrites openWrites() {
    return new PgOpenWrites();
  }

  /** With scans discouraged, the plan is the one that a large table would get. */
  @Override
  public boolean scans(Transaction tx, String query) {
    tx.execute("SET LOCAL enable_seqscan = off");
    String plan = String.join("\n", Explain.rows(tx, "EXPLAIN " + query));
    return plan.contains("Seq Scan")
        || (plan.contains(" Scan ") && !plan.contains("Index Cond") && !plan.contains("Limit"));
  }

  /** Where the counters stand still, the time takes their place, so that no change is missed. */
  @Override
  public Optional<String> counters(TableName table) {
    return Optional.of(
        """
        SELECT sum(pg_stat_get_tuples_inserted(oid)), sum(pg_stat_get_tuples_updated(oid)),
          sum(pg_stat_get_tuples_deleted(oid)), string_agg(CAST(relfilenode AS text), ',' ORDER BY oid),
          CASE WHEN pg_is_in_recovery() OR current_setting('track_counts') = 'off'
            THEN CAST(clock_timestamp() AS text) ELSE CAST(pg_postmaster_start_time() AS text) END
        FROM pg_class WHERE oid IN (%s)
        """
            .formatted(tree(table)));
  }

  @Override
  public List<String> counterFindings(Transaction tx) {
    return tx.strings(
        """
        SELECT 'track_counts is off, so the probe fires every time' WHERE current_setting('track_counts') = 'off'
        UNION ALL SELECT 'A standby does not count changes, so the probe fires every time' WHERE pg_is_in_recovery()
        """);
  }
}
