package dev.driftless.replication;

import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds rows as a node has them for the rest of the tree. */
final class Present {
  private Present() {}

  /** The table's rows with these keys. */
  static Map<RowId, Row> inTable(Tables tables, Transaction tx, String table, Rows keys) {
    return byId(tables, table, Padding.removed(tables.get(table).read(tx, keys)));
  }

  private static Map<RowId, Row> byId(Tables tables, String table, Rows rows) {
    List<RowId> ids = tables.ids(table, rows);
    Map<RowId, Row> found = new HashMap<>();
    IntStream.range(0, ids.size()).forEach(i -> found.put(ids.get(i), rows.get(i)));
    return found;
  }

  /**
   * The rows with these keys, with the changes that the database has rejected. A blind node has
   * them only while they are in its log.
   */
  static Map<RowId, Row> find(Site site, Turn turn, String table, Rows keys) {
    if (keys.isEmpty()) {
      return Map.of();
    }
    Tables tables = site.tables();
    List<RowId> ids = tables.ids(table, keys);
    Map<RowId, Row> found =
        site.settings.blind()
            ? inLog(site, turn, table, ids)
            : inTable(tables, turn.tx, table, keys);
    ids.forEach(
        id -> turn.kept(Logged.HERE).change(id).ifPresent(change -> found.put(id, change.row())));
    found.values().removeIf(Row::isDeletion);
    return found;
  }

  /** The last writes of these rows that are still in the log. */
  static Map<RowId, Row> inLog(Site site, Turn turn, String table, List<RowId> ids) {
    Map<RowId, Row> found = new HashMap<>();
    site.versions.find(turn, site.tables(), ids).entrySet().stream()
        .collect(
            Collectors.groupingBy(
                version -> version.getValue().id(),
                Collectors.mapping(Map.Entry::getKey, Collectors.toSet())))
        .forEach(
            (id, wanted) ->
                turn.log()
                    .find(id)
                    .ifPresent(
                        entry ->
                            byId(site.tables(), table, entry.rows())
                                .forEach(
                                    (key, row) -> {
                                      if (wanted.contains(key)) {
                                        found.put(key, row.detach());
                                      }
                                    })));
    return found;
  }

  /** Hands on rows, which may have come from several databases, in pages of one schema. */
  static void pages(Stream<Row> rows, Consumer<Rows> pages) {
    Map<TableSchema, Pager> pagers = new LinkedHashMap<>();
    rows.forEach(
        row -> {
          Pager pager =
              pagers.computeIfAbsent(
                  row.schema(), schema -> new Pager(schema, PageSize.DEFAULT, pages));
          pager.page().add(row);
          pager.rowAdded();
        });
    pagers.values().forEach(Pager::flush);
  }

  /** The deletion of a row, with no value but its key. */
  static Row deletion(Row row) {
    Set<Integer> key =
        IntStream.of(row.schema().keyPositions()).boxed().collect(Collectors.toSet());
    int[] positions =
        IntStream.range(0, row.schema().columns().size())
            .map(i -> key.contains(i) ? i : -1)
            .toArray();
    return Rows.of(row.schema(), List.of(row)).project(row.schema(), positions).get(0).asDeletion();
  }
}
