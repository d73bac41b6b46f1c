package dev.driftless.jdbc.dialect;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads a database's description of itself. Names are exact. */
public interface Catalog {

  /** What a name in a schema stands for. */
  enum Sort {
    TABLE,
    VIEW,
    PARTITION
  }

  String defaultSchema(Transaction tx);

  List<String> schemas(Transaction tx);

  /** Everything in a schema that has rows, sorted by name. */
  Map<String, Sort> relations(Transaction tx, String schema);

  TableInfo describe(Transaction tx, TableName table);

  /** Some tables, in their order. A catalog may get them in fewer round trips. */
  default List<TableInfo> describeAll(Transaction tx, List<TableName> tables) {
    return tables.stream().map(table -> describe(tx, table)).toList();
  }

  /** The columns of a query, given as a table expression with an alias. */
  List<ColumnInfo> describe(Transaction tx, String query);

  /** The foreign keys of any table that refer to this one. */
  List<ForeignKey> referrers(Transaction tx, TableName table);

  /** The columns for which a table makes up a value by itself, beyond a constant default. */
  default Set<String> generated(Transaction tx, TableName table) {
    return GeneratedColumns.of(tx, table);
  }

  /** The tables that inherit from this one, and whose rows a query of it gives too. */
  default List<TableName> heirs(Transaction tx, TableName table) {
    return List.of();
  }

  /** A table expression for a table's rows without those of tables that inherit from it. */
  default String ownRows(Dialect dialect, TableInfo table) {
    return dialect.quote(table.name());
  }

  /** The result of a query for the names of relations and of their sorts. */
  static Map<String, Sort> listed(Transaction tx, String query, Object... parameters) {
    Map<String, Sort> relations = new TreeMap<>();
    tx.query(query, row -> Map.entry(row.getString(1), Sort.valueOf(row.getString(2))), parameters)
        .forEach(relation -> relations.put(relation.getKey(), relation.getValue()));
    return relations;
  }
}
