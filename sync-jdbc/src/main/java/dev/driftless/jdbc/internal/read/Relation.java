package dev.driftless.jdbc.internal.read;

import dev.driftless.core.Column;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Dependencies;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A source as it was found at the start of a run.
 *
 * @param sql a table expression for all its rows, without an alias
 */
public record Relation(Source source, TableInfo info, String sql) {

  public TableSchema schema() {
    List<Column> columns = info.columns().stream().map(ColumnInfo::column).toList();
    TableSchema schema =
        new TableSchema(
            info.name().name(), columns, info.key(), info.keyEnforced() && !info.key().isEmpty());
    if (source.key().isEmpty()) {
      return schema;
    }
    List<String> key = schema.identifiedBy(source.key().toArray(String[]::new)).key();
    return new TableSchema(schema.name(), columns, key, info.isUnique(key));
  }

  public List<ColumnInfo> columns(List<String> names) {
    return names.stream().map(info::column).toList();
  }

  /** All its rows, under its own name, which a condition may call it by. */
  public String named() {
    Dialect dialect = source.database().dialect();
    // H2 loses an alias that is not ASCII when it reads a subquery again.
    return sql.equals(dialect.quote(info.name()))
        ? sql
        : sql + " " + dialect.quote(info.name().name());
  }

  /** {@link #named()}, and a WHERE clause for the rows that pass the source's conditions. */
  public String filtered() {
    return named() + " WHERE " + condition();
  }

  /** {@link #named()}, and a WHERE clause for all other rows. */
  public String filteredOut() {
    return named() + " WHERE CASE WHEN " + condition() + " THEN 0 ELSE 1 END = 1";
  }

  private String condition() {
    return source.conditions().isEmpty()
        ? "1 = 1"
        : "(" + String.join("\n) AND (", source.conditions()) + "\n)";
  }

  /** A table expression, without an alias, for the rows that pass, with at least these columns. */
  public String rows(List<String> columns) {
    return source.conditions().isEmpty()
        ? sql
        : "(SELECT " + source.database().dialect().quote("", columns) + " FROM " + filtered() + ")";
  }

  /** Starts a query for some columns of the rows that pass, as {@code t}. */
  public Sql select(List<ColumnInfo> columns) {
    List<String> names =
        Stream.concat(columns.stream().map(ColumnInfo::name), info.key().stream())
            .distinct()
            .toList();
    return Sql.select(source.database().dialect(), columns, rows(names) + " t WHERE 1 = 1");
  }

  /** The parents of each of these, by their foreign keys. */
  public static Map<TableName, Set<TableName>> parents(List<Relation> relations) {
    Map<TableName, Set<TableName>> parents = new LinkedHashMap<>();
    for (Relation relation : relations) {
      parents.put(
          relation.info.name(),
          relation.info.foreignKeys().stream().map(ForeignKey::parent).collect(Collectors.toSet()));
    }
    return parents;
  }

  public static List<Relation> parentsFirst(List<Relation> relations) {
    return Dependencies.levels(parents(relations)).stream()
        .flatMap(List::stream)
        .flatMap(name -> relations.stream().filter(relation -> relation.info.name().equals(name)))
        .toList();
  }
}
