package dev.driftless.cdc.internal.queue;

import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.IdRanges;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.Stored;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The statements about all of a pipeline's queues, and the row that says whose they are.
 * Thread-safe.
 */
final class Register {
  private static final int TABLES_IN_A_QUERY = 200;

  private final String sql;
  private final Connections database;
  private final Capture capture;
  private final List<Followed> tables;
  private final Set<TableName> untidy = ConcurrentHashMap.newKeySet();

  Register(Installation installation, List<Followed> tables) {
    this.sql = installation.register();
    this.database = installation.database();
    this.capture = installation.capture();
    this.tables = tables;
  }

  /**
   * Looks at the register and the queues.
   *
   * @param known the last unit that the pipeline has delivered
   * @param takeOver whether the queues may be taken from another owner
   */
  Survey survey(Transaction tx, @Nullable Delivered known, boolean takeOver) {
    record Row(long version, long owner, long lastUnit) {}
    Map<TableName, Survey.Entries> entries = new HashMap<>();
    long lastUnit = 0;
    for (int from = 0; from < tables.size(); from += TABLES_IN_A_QUERY) {
      List<Followed> some = tables.subList(from, Math.min(tables.size(), from + TABLES_IN_A_QUERY));
      String sums =
          some.stream()
              .map(
                  table ->
                      ", (SELECT MAX(driftless_op) FROM %s), %s"
                          .formatted(
                              table.queue().sql(),
                              capture.missesTruncate()
                                  ? "(SELECT SUM(driftless_op) FROM " + table.queue().sql() + ")"
                                  : "0"))
              .collect(joining());
      List<Row> rows =
          tx.query(
              "SELECT format_version, owner_id, last_unit" + sums + " FROM " + sql,
              row -> {
                for (int i = 0; i < some.size(); i++) {
                  int column = 4 + 2 * i;
                  if (row.getObject(column) != null) {
                    entries.put(
                        some.get(i).name(),
                        new Survey.Entries(
                            row.getInt(column) == QueueTable.GAP, row.getLong(column + 1)));
                  }
                }
                return new Row(row.getLong(1), row.getLong(2), row.getLong(3));
              });
      if (rows.size() != 1) {
        throw new SyncException("The table " + sql + " should have one row. Drop the table");
      }
      Stored.requireVersion(
          "queue register, " + sql + ",", (int) rows.get(0).version(), Installation.FORMAT_VERSION);
      long owner = rows.get(0).owner();
      if (known != null && owner != 0 && owner != known.owner() && !takeOver) {
        throw new SyncException(
            "Another pipeline of this name, with other state, has taken over its queues in the source. Rename one of them, or call resend() to take them back");
      }
      lastUnit = rows.get(0).lastUnit();
    }
    return new Survey(lastUnit, known != null && lastUnit != known.unit(), entries);
  }

  /**
   * Whether a unit would find anything, in one statement.
   *
   * @param filled tables that had rows, so that there is work if one has none
   */
  boolean hasWork(long lastUnit, List<Followed> filled) {
    StringBuilder query = new StringBuilder("SELECT CASE WHEN last_unit <> ? THEN 1");
    tables.forEach(
        table ->
            query.append(
                " WHEN EXISTS (SELECT 1 FROM "
                    + capture.withoutWaiting(table.queue().sql())
                    + ") THEN 1"));
    filled.forEach(
        table ->
            query.append(
                " WHEN NOT EXISTS (SELECT 1 FROM "
                    + capture.withoutWaiting(table.queue().source().sql())
                    + ") THEN 1"));
    return !database
        .ask(tx -> tx.strings(query + " ELSE 0 END FROM " + sql, lastUnit))
        .contains("0");
  }

  /**
   * Removes a unit's entries, unless that has been done. The commit waits for the disk, since a
   * crash that took back two of them would look like a restore.
   */
  void acknowledge(Delivered unit) {
    String move = "UPDATE " + sql + " SET owner_id = ?, last_unit = ? WHERE last_unit = ?";
    try (Transaction tx = database.begin(Access.WRITE)) {
      if (tx.execute(move, unit.owner(), unit.unit(), unit.previous()) == 1) {
        for (Followed table : tables) {
          IdRanges ranges = unit.entries().get(table.queue().name());
          if (ranges != null) {
            capture.remove(tx, table.queue().name(), ranges);
            untidy.add(table.queue().name());
          }
        }
        tx.commit();
      }
    }
  }

  /** Gives back the space of entries that have been removed. */
  void tidy() {
    for (TableName queue : List.copyOf(untidy)) {
      untidy.remove(queue);
      database.ask(tx -> capture.tidy(tx, queue).map(tx::execute));
    }
  }
}
