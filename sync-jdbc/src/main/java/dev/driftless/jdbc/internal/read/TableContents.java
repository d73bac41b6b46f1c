package dev.driftless.jdbc.internal.read;

import dev.driftless.core.Contents;
import dev.driftless.core.PageSize;
import dev.driftless.core.Run;
import dev.driftless.core.Scan;
import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.internal.Connections;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** All rows of some sources, from one snapshot of each database. */
public record TableContents(List<Source> sources) implements Contents {
  @Override
  public void lend(Run run, Consumer<List<Contents.Table>> borrower) {
    List<Snapshot> snapshots = new ArrayList<>();
    List<Contents.Table> tables = new ArrayList<>();
    try {
      for (List<Source> group :
          sources.stream()
              .collect(
                  Collectors.groupingBy(Source::database, LinkedHashMap::new, Collectors.toList()))
              .values()) {
        Connections database = group.get(0).database();
        Snapshot snapshot = Snapshot.forOneReader(database, Source.tables(group));
        snapshots.add(snapshot);
        for (Relation relation :
            Relation.parentsFirst(database.read(tx -> Source.describe(tx, group)))) {
          tables.add(
              new Contents.Table(relation.schema(), wanted -> scan(snapshot, relation, wanted)));
        }
      }
      borrower.accept(tables);
    } finally {
      snapshots.forEach(Snapshot::close);
    }
  }

  public static Scan scan(Snapshot snapshot, Relation relation, TableSchema wanted) {
    List<ColumnInfo> columns = relation.columns(wanted.columnNames());
    Dialect dialect = relation.source().database().dialect();
    return snapshot.scan(
        relation.select(columns).add(order(relation.info(), wanted.key(), dialect)),
        columns,
        wanted,
        PageSize.DEFAULT);
  }

  /**
   * What ends a query of row {@code t} so that it gives the rows by their key, if an index makes
   * that cheap. Two tables compare quickest when they are read in about the same order.
   */
  public static String order(TableInfo table, List<String> key, Dialect dialect) {
    return table.indexes().stream()
        .filter(
            index ->
                index.plain()
                    && !key.isEmpty()
                    && Set.copyOf(index.columns()).equals(Set.copyOf(key)))
        .findFirst()
        .map(index -> " ORDER BY " + dialect.quote("t.", index.columns()))
        .orElse("");
  }
}
