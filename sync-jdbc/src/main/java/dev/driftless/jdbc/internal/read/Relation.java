package dev.driftless.jdbc.internal.read;

import dev.driftless.core.Column;
import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableInfo;
import java.util.List;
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

  /**
   * Starts a query for some columns of the rows that pass the source's conditions, as {@code t}.
   */
  public Sql select(List<ColumnInfo> columns) {
    Dialect dialect = source.database().dialect();
    if (source.conditions().isEmpty()) {
      return Sql.select(dialect, columns, sql + " t WHERE 1 = 1");
    }
    // A condition may call the table by its own name.
    List<String> names =
        Stream.concat(columns.stream().map(ColumnInfo::name), info.key().stream())
            .distinct()
            .toList();
    String filtered =
        "(SELECT %s FROM %s %s WHERE (%s\n))"
            .formatted(
                dialect.quote("", names),
                sql,
                dialect.quote(info.name().name()),
                String.join("\n) AND (", source.conditions()));
    return Sql.select(dialect, columns, filtered + " t WHERE 1 = 1");
  }
}
