package dev.driftless.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A foreign key from {@code child} to {@code parent}.
 *
 * @param cascades whether deleting a parent deletes or changes its children
 */
public record ForeignKey(
    String name,
    TableName child,
    List<String> columns,
    TableName parent,
    List<String> parentColumns,
    boolean cascades) {

  /** Reads one column of a key from a row that has this record's parts in their order. */
  public static ForeignKey read(ResultSet row) throws SQLException {
    return new ForeignKey(
        row.getString(1),
        new TableName(row.getString(2), row.getString(3)),
        List.of(row.getString(4)),
        new TableName(row.getString(5), row.getString(6)),
        List.of(row.getString(7)),
        row.getBoolean(8));
  }

  /** Joins keys of one column each, given in order, into those of several. */
  public static List<ForeignKey> joined(List<ForeignKey> parts) {
    Map<List<Object>, ForeignKey> keys = new LinkedHashMap<>();
    for (ForeignKey part : parts) {
      keys.merge(
          List.of(part.child, part.name),
          part,
          (a, b) ->
              new ForeignKey(
                  a.name,
                  a.child,
                  Stream.concat(a.columns.stream(), b.columns.stream()).toList(),
                  a.parent,
                  Stream.concat(a.parentColumns.stream(), b.parentColumns.stream()).toList(),
                  a.cascades));
    }
    return List.copyOf(keys.values());
  }

  /** The condition that a row of the child refers to a row of the parent, by their aliases. */
  public String join(Dialect dialect, String childAlias, String parentAlias) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                parentAlias
                    + "."
                    + dialect.quote(parentColumns.get(i))
                    + " = "
                    + childAlias
                    + "."
                    + dialect.quote(columns.get(i)))
        .collect(joining(" AND "));
  }

  /** The condition that row {@code t} of the parent has a child. */
  public String referred(Dialect dialect) {
    return "EXISTS (SELECT 1 FROM "
        + dialect.quote(child)
        + " c WHERE "
        + join(dialect, "c", "t")
        + ")";
  }

  /** The condition that row {@code t} of the child has no parent in any of these tables. */
  public String orphaned(Dialect dialect, String... parentTables) {
    return Stream.concat(
            columns.stream().map(column -> "t." + dialect.quote(column) + " IS NOT NULL"),
            Stream.of(parentTables)
                .map(
                    table ->
                        "NOT EXISTS (SELECT 1 FROM "
                            + table
                            + " p WHERE "
                            + join(dialect, "t", "p")
                            + ")"))
        .collect(joining(" AND "));
  }
}
