package dev.driftless.jdbc.sqlite;

import dev.driftless.core.Column;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.ResultSets;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The columns of a query or a view. One without a declared type is judged by its first values. */
final class ResultTypes {
  private static final int SAMPLE_ROWS = 1000;

  /** What the driver calls a column that has neither a type nor a value. */
  private static final String UNKNOWN = "NUMERIC";

  private ResultTypes() {}

  static List<ColumnInfo> of(Transaction tx, String from) {
    record Named(String name, String type) {}
    String query = "SELECT * FROM " + from + " LIMIT ";
    List<Named> named =
        ResultSets.columns(
            tx,
            query + 0,
            (result, i) -> new Named(result.getColumnLabel(i), declaration(result, i)));
    boolean declared = named.stream().noneMatch(column -> column.type().equals(UNKNOWN));
    List<Set<String>> seen = classes(tx, query + (declared ? 0 : SAMPLE_ROWS), named.size());
    List<ColumnInfo> columns = new ArrayList<>();
    for (int i = 0; i < named.size(); i++) {
      String name = named.get(i).type();
      // In a STRICT table, ANY is no type, and anywhere else it would be a numeric one.
      SqliteType type =
          name.equals("ANY")
              ? SqliteType.declared("")
              : name.equals(UNKNOWN) && !seen.get(i).contains(UNKNOWN)
                  ? SqliteType.holding(seen.get(i))
                  : SqliteType.declared(name);
      columns.add(
          new ColumnInfo(
              new Column(named.get(i).name(), type.type(), true), ColumnInfo.Role.PLAIN, type));
    }
    return columns;
  }

  private static String declaration(ResultSetMetaData result, int index) throws SQLException {
    String name = result.getColumnTypeName(index);
    return name.matches("NUMERIC|DECIMAL") && result.getPrecision(index) > 0
        ? name + "(" + result.getPrecision(index) + "," + result.getScale(index) + ")"
        : name;
  }

  /** Where no type is declared, the driver names the storage class of the current value. */
  private static List<Set<String>> classes(Transaction tx, String query, int columns) {
    List<Set<String>> seen = new ArrayList<>();
    for (int i = 0; i < columns; i++) {
      seen.add(new HashSet<>());
    }
    tx.run(
        () -> {
          try (Statement statement = tx.connection().createStatement();
              ResultSet row = statement.executeQuery(query)) {
            while (row.next()) {
              for (int i = 0; i < columns; i++) {
                String name = row.getMetaData().getColumnTypeName(i + 1);
                if (row.getObject(i + 1) != null) {
                  seen.get(i).add(name);
                }
              }
            }
          }
        });
    return seen;
  }
}
