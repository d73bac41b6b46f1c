package dev.driftless.jdbc.postgresql;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Sessions;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Every setting is local to its transaction, so a connection needs no restoring. */
final class PgSessions implements Sessions {

  @Override
  public void begin(Transaction tx, Access access, Duration lockWait, Duration idleLimit) {
    String mode =
        switch (access) {
          case STATEMENT, UNCOMMITTED, READ -> "READ COMMITTED READ ONLY";
          case SNAPSHOT -> "REPEATABLE READ READ ONLY";
          case WRITE -> "READ COMMITTED";
        };
    Stalls.endIfTheyBlock(tx);
    // A check that waits for the commit could not be narrowed to its row.
    tx.execute(
        "SET TRANSACTION ISOLATION LEVEL "
            + mode
            + "; SET LOCAL lock_timeout = "
            + lockWait.toMillis()
            + "; SET LOCAL idle_in_transaction_session_timeout = "
            + idleLimit.toMillis()
            + "; SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = postgres"
            + "; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; SET LOCAL jit = off"
            + (access == Access.WRITE
                ? "; SET CONSTRAINTS ALL IMMEDIATE; "
                    + Stalls.mark(Collections.max(List.of(idleLimit, lockWait)))
                : ""));
  }

  @Override
  public Optional<Consumer<Transaction>> takeSnapshot(Transaction tx, List<TableName> tables) {

    return Optional.of(new Exported(tx.strings("SELECT pg_export_snapshot()").get(0)));
  }

  private record Exported(String id) implements Consumer<Transaction>, Serializable {
    @Override
    public void accept(Transaction other) {
      other.execute("SET TRANSACTION SNAPSHOT '" + id + "'");
    }
  }

  @Override
  public boolean lendsSnapshots() {
    return true;
  }

  /** A snapshot from before a TRUNCATE or a rewrite sees an empty table. */
  @Override
  public void guard(Transaction tx, List<TableName> tables) {
    if (!tables.isEmpty() && !lock(tx, tables)) {
      tables.forEach(table -> lock(tx, List.of(table)));
    }
  }

  /** False for a materialized view, a foreign table, or rights on only some columns. */
  private static boolean lock(Transaction tx, List<TableName> tables) {
    String names = tables.stream().map(tx.dialect()::quote).collect(joining(", "));
    try {
      tx.execute("SAVEPOINT locks; LOCK TABLE " + names + " IN ACCESS SHARE MODE; RELEASE locks");
      return true;
    } catch (PassingFault e) {
      throw e;
    } catch (SyncException e) {
      tx.execute("ROLLBACK TO locks; RELEASE locks");
      return false;
    }
  }

  @Override
  public String location(Transaction tx) {
    return tx.call(() -> tx.connection().getMetaData().getURL()).replaceAll("^jdbc:|\\?.*", "");
  }

  /** Its standbys have the same. */
  @Override
  public String serverId(Transaction tx) {
    return tx.strings(
                "SELECT 1 WHERE has_function_privilege(to_regproc('pg_catalog.pg_control_system'), 'EXECUTE')")
            .isEmpty()
        ? ""
        : tx.strings("SELECT system_identifier FROM pg_catalog.pg_control_system()").get(0);
  }

  @Override
  public String clockMillis() {
    return "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS bigint)";
  }

  @Override
  public String shareLock(String table, String condition) {
    return table + " WHERE " + condition + " FOR SHARE";
  }

  /** This lets the application go on adding rows that refer to the locked ones. */
  @Override
  public Sql lockForUpdate(Function<String, Sql> query) {
    return query.apply("").add(" FOR NO KEY UPDATE");
  }
}
