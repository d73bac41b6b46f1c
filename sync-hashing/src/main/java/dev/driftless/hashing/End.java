package dev.driftless.hashing;

import dev.driftless.core.Column;
import dev.driftless.core.PageSize;
import dev.driftless.core.Scan;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.KeyRanges;
import dev.driftless.jdbc.internal.read.LentSource;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Snapshot;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.read.TableContents;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One of two tables that are compared.
 *
 * @param schema the columns that are read, with their own types and the target's names
 * @param columns the same columns, as the table has them
 */
record End(Relation relation, TableSchema schema, List<ColumnInfo> columns) {

  /** Takes the target's name for each of the table's own columns, and the key by those names. */
  static End of(Relation relation, Map<String, String> ownNames, List<String> key) {
    List<Column> columns = new ArrayList<>();
    ownNames.forEach(
        (name, own) -> {
          Column column = relation.info().column(own).column();
          columns.add(new Column(name, column.type(), column.nullable()));
        });
    boolean unique = relation.info().isUnique(key.stream().map(ownNames::get).toList());
    return new End(
        relation,
        new TableSchema(relation.info().name().name(), columns, key, unique),
        relation.columns(List.copyOf(ownNames.values())));
  }

  Connections database() {
    return relation.source().database();
  }

  ColumnInfo column(String name) {
    return columns.get(schema.indexOf(name));
  }

  List<ColumnInfo> columns(List<String> names) {
    return names.stream().map(this::column).toList();
  }

  List<ColumnInfo> key() {
    return columns(schema.key());
  }

  List<String> keyNames() {
    return key().stream().map(ColumnInfo::name).toList();
  }

  boolean isFiltered() {
    return !relation.source().conditions().isEmpty();
  }

  Snapshot snapshot(boolean shared) {
    Source source = relation.source();
    List<TableName> tables = Source.tables(List.of(source));
    return shared ? new Snapshot(database(), tables) : Snapshot.forOneReader(database(), tables);
  }

  /** What follows FROM for the rows that pass the filter, as {@code t}, with a WHERE clause. */
  String inside() {
    return relation.rows(columns.stream().map(ColumnInfo::name).toList()) + " t WHERE 1 = 1";
  }

  /** The same for all other rows. */
  String outside() {
    return "(SELECT %s FROM %s) t WHERE 1 = 1"
        .formatted(
            database().dialect().quote("", columns.stream().map(ColumnInfo::name).toList()),
            relation.filteredOut());
  }

  Sql select(String from) {
    return Sql.select(database().dialect(), columns, from);
  }

  /** Empty unless an index has the key. */
  String order() {
    return TableContents.order(relation.info(), keyNames(), database().dialect());
  }

  Scan scan(Snapshot snapshot, String from, boolean ordered) {
    return scan(snapshot, select(from).add(ordered ? order() : ""));
  }

  Scan scan(Snapshot snapshot, Sql query) {
    return snapshot.scan(query, columns, schema, PageSize.DEFAULT);
  }

  KeyRanges ranges(List<String> names) {
    return new KeyRanges(relation, columns(names));
  }

  /** The same table for another process, which refuses it if it has changed. */
  Portable<End> lend() {
    return new Lent(
        LentSource.of(relation.source()),
        relation.schema(),
        schema,
        columns.stream().map(ColumnInfo::name).toList());
  }

  private record Lent(
      Portable<Relation> relation, TableSchema whole, TableSchema schema, List<String> ownNames)
      implements Portable<End> {
    @Override
    public End open(Site site) {
      Relation found = relation.open(site);
      if (!found.schema().equals(whole)) {
        throw new SyncException(
            "A task finds the table %s with other columns than the run began with"
                .formatted(schema.name()));
      }
      return new End(found, schema, found.columns(ownNames));
    }
  }
}
