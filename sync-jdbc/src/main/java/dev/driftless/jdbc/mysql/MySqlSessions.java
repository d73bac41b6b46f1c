package dev.driftless.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Sessions;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Sets session variables for a transaction, and sets them back after it. */
final class MySqlSessions implements Sessions {
  /** Nothing is cut or coerced, an id of 0 stays 0, and dates such as 2019-00-00 may be copied. */
  private static final String STRICT =
      "'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'";

  private final boolean cachesSubqueries;

  MySqlSessions(boolean cachesSubqueries) {
    this.cachesSubqueries = cachesSubqueries;
  }

  @Override
  public void begin(Transaction tx, Access access, Duration lockWait, Duration idleLimit) {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("time_zone", "'+00:00'");
    values.put("character_set_results", "utf8mb4");
    values.put("innodb_lock_wait_timeout", seconds(lockWait));
    values.put("lock_wait_timeout", seconds(lockWait));
    values.put("wait_timeout", seconds(idleLimit));
    // A reader that waits for a slow destination would be cut off after a minute.
    values.put("net_write_timeout", seconds(idleLimit));
    values.put("foreign_key_checks", "1");
    values.put("unique_checks", "1");
    values.put("sql_safe_updates", "0");
    if (access == Access.WRITE) {
      values.put("sql_mode", STRICT);
      if (cachesSubqueries) {
        // MariaDB would answer a subquery for 'AB' from its cache for 'ab', and so pass over a row.
        values.put("optimizer_switch", "'subquery_cache=off'");
      }
    }
    // The server keeps the old values, which spares a round trip.
    set(tx, values, "@driftless_%1$s = @@%1$s, SESSION %1$s = %2$s");
    tx.afterwards(() -> set(tx, values, "SESSION %1$s = @driftless_%1$s, @driftless_%1$s = NULL"));
    tx.execute(
        "SET TRANSACTION ISOLATION LEVEL "
            + switch (access) {
              case SNAPSHOT -> "REPEATABLE READ";
              case UNCOMMITTED -> "READ UNCOMMITTED";
              default -> "READ COMMITTED";
            });
  }

  private static String seconds(Duration span) {
    return Long.toString(Math.max(1, span.toSeconds()));
  }

  private static void set(Transaction tx, Map<String, String> values, String assignment) {
    tx.execute(
        values.entrySet().stream()
            .map(each -> assignment.formatted(each.getKey(), each.getValue()))
            .collect(joining(", ", "SET ", "")));
  }

  @Override
  public Optional<Consumer<Transaction>> takeSnapshot(Transaction tx, List<TableName> tables) {
    tx.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    return Optional.empty();
  }

  @Override
  public String location(Transaction tx) {
    return tx.strings("SELECT CONCAT('mysql://', @@hostname, ':', @@port)").get(0);
  }

  @Override
  public String clockMillis() {
    return "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)";
  }

  @Override
  public String shareLock(String table, String condition) {
    return table + " WHERE " + condition + " LOCK IN SHARE MODE";
  }
}
