package dev.driftless.replication;

import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.write.KeyedTable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Keeps a row from overwriting another whose key the table takes for the same, as {@code 'ab'} and
 * {@code 'AB'} where case is ignored. To the nodes these are two rows, unless the turn deletes the
 * one, as it does when a key is respelled. For one turn.
 */
final class Spellings {
  private final Tables tables;
  private final Transaction tx;
  private final Set<RowId> deleted = new HashSet<>();

  /** By table, the rows whose key another has so far. */
  private final Map<String, Map<RowId, Row>> waiting = new LinkedHashMap<>();

  Spellings(Tables tables, Transaction tx) {
    this.tables = tables;
    this.tx = tx;
  }

  /** Returns the rows that can be written now, and holds the others back. */
  Rows unclaimed(String table, Rows rows) {
    if (!matchesLoosely(table, rows.schema())) {
      return rows;
    }
    List<RowId> ids = tables.ids(table, rows);
    Map<RowId, Row> held = waiting.computeIfAbsent(table, name -> new LinkedHashMap<>());
    for (int i = 0; i < ids.size(); i++) {
      held.remove(ids.get(i));
      if (rows.isDeletion(i)) {
        deleted.add(ids.get(i));
      } else {
        deleted.remove(ids.get(i));
      }
    }
    Set<RowId> found = find(table, rows.filter(i -> !rows.isDeletion(i)));
    if (found.isEmpty()) {
      return rows;
    }
    findClaimed(
        table,
        rows.filter(i -> !rows.isDeletion(i) && !found.contains(ids.get(i))),
        row -> held.put(tables.id(table, row), row.detach()));
    return rows.filter(i -> !held.containsKey(ids.get(i)));
  }

  /** For rows of a database that tells more keys apart, the writer itself refuses the second. */
  private boolean matchesLoosely(String table, TableSchema sent) {
    KeyedTable here = tables.get(table);
    return here.relation().columns(here.schema().key()).stream()
        .anyMatch(
            column ->
                column.mapping().isLooselyEqual()
                    && column
                        .mapping()
                        .equatesLike(sent.columns().get(sent.indexOf(column.name())).type()));
  }

  private Set<RowId> find(String table, Rows rows) {
    return Set.copyOf(tables.ids(table, tables.get(table).readKeys(tx, rows)));
  }

  /**
   * Only the database knows which row a key has found, so the keys are halved until it is clear.
   */
  private void findClaimed(String table, Rows absent, Consumer<Row> claimed) {
    if (deleted.containsAll(find(table, absent))) {
      return;
    }
    if (absent.count() == 1) {
      claimed.accept(absent.get(0));
    } else {
      findClaimed(table, absent.slice(0, absent.count() / 2), claimed);
      findClaimed(table, absent.slice(absent.count() / 2, absent.count()), claimed);
    }
  }

  /** Hands on the rows that were held back, now that all deletions are known. */
  void settle(BiConsumer<String, Rows> write, BiConsumer<Row, String> reject) {
    waiting.forEach(
        (table, held) -> {
          Present.pages(
              List.copyOf(held.values()).stream(),
              page -> write.accept(table, unclaimed(table, page)));
          held.values()
              .forEach(
                  row ->
                      reject.accept(
                          row, "Another row has a key that this table takes for the same"));
        });
  }
}
