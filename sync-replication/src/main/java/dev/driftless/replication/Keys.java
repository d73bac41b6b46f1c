package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.StateEntry;
import dev.driftless.core.SyncException;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.write.KeyedTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/** Keeps the integer keys that a node generates within its range. Thread-safe. */
final class Keys {
  private static final String SPACE = "keys";

  /** So many keys are reserved in the database at a time. */
  private static final int BLOCK = 1000;

  private final Site site;
  private final Map<List<Object>, PrimitiveIterator.OfLong> reserved = new HashMap<>();

  Keys(Site site) {
    this.site = site;
  }

  private static Optional<ColumnInfo> column(KeyedTable table) {
    List<ColumnInfo> key = table.relation().columns(table.schema().key());
    return key.size() == 1
        ? Optional.of(key.get(0))
            .filter(
                column ->
                    column.column().kind().isInteger()
                        || (column.column().kind() == Kind.DECIMAL
                            && column.column().type().scale() == 0))
        : Optional.empty();
  }

  /** The key after the highest that the table has in the range. */
  private static long free(Transaction tx, KeyedTable table, ColumnInfo column, KeyRange range) {
    String sql =
        "SELECT MAX(%s) FROM %s WHERE %1$s BETWEEN ? AND ?"
            .formatted(tx.dialect().quote(column.name()), table.relation().sql());
    return Math.max(
        range.first(),
        tx.query(sql, row -> row.getLong(1), range.first(), range.last()).get(0) + 1);
  }

  /** Confines the sequences of the tables that flow up. */
  void confine(Tables tables, KeyRange range, boolean leaf) {
    for (String name :
        tables.plan.tables().keySet().stream().filter(tables.plan::goesUp).toList()) {
      KeyedTable table = tables.get(name);
      // Only a table that gets no rows from others leaves a counter where it was put.
      boolean alone = leaf && !tables.plan.goesDown(name);
      if (column(table)
          .filter(
              column -> !site.store.database.write(tx -> confine(tx, table, column, range, alone)))
          .isPresent()) {
        site.notice(
            "%s cannot be made to generate the keys of %s within this node's range. Take them from nextKey(...)"
                .formatted(site.store.database.dialect().name(), name));
      }
    }
  }

  private static boolean confine(
      Transaction tx, KeyedTable table, ColumnInfo column, KeyRange range, boolean alone) {
    TableInfo info = table.relation().info();
    long next = free(tx, table, column, range);
    return tx.dialect().confineSequence(tx, info, column, range.first(), next, range.last())
        || (tx.dialect().startCounter(tx, info, next, range.last()) && alone);
  }

  synchronized long next(String given) {
    String name = site.tables().nameOf(given);
    KeyRange range =
        site.self()
            .keyRange()
            .orElseThrow(
                () -> new IllegalStateException("Node " + site.globalName() + " has no key range"));
    KeyedTable table = site.tables().get(name);
    ColumnInfo column =
        column(table)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The key of " + name + " is not one integer column"));
    return requireNonNull(
            reserved.compute(
                List.of(name, range),
                (key, left) ->
                    left != null && left.hasNext()
                        ? left
                        : site.store.take(
                            turn -> {
                              byte[] stored = turn.state.get(SPACE, Encoding.key(name));
                              long unused = stored == null ? 0 : Encoding.open(stored).nextLong();
                              long first =
                                  Math.max(
                                      unused > range.last() + 1 ? 0 : unused,
                                      free(turn.tx, table, column, range));
                              if (first > range.last()) {
                                throw new SyncException(
                                    "Node %s has used up its keys for %s. Register it with another range"
                                        .formatted(site.globalName(), name));
                              }
                              long end = first + Math.min(BLOCK, range.last() - first + 1);
                              turn.state.put(
                                  SPACE,
                                  List.of(
                                      new StateEntry(
                                          Encoding.key(name),
                                          Encoding.begin().putLong(end).finishUncompressed())));
                              return LongStream.range(first, end).iterator();
                            })))
        .nextLong();
  }
}
