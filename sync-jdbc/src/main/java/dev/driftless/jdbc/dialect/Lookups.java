package dev.driftless.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Field;
import java.util.ArrayList;
import java.util.List;

/** Asks a table about the rows that have certain keys. */
public final class Lookups {
  /** Below every database's limit on parameters and on the depth of an expression. */
  private static final int VALUES_AT_ONCE = 500;

  private static final int TABLES_IN_A_QUERY = 50;

  private Lookups() {}

  /**
   * Those of the keys whose row meets a condition, as the database gives them back.
   *
   * @param condition SQL about row {@code t}
   */
  public static Rows matching(Transaction tx, Target keys, Rows rows, String condition) {
    Rows.Builder found = new Rows.Builder(keys.readSchema(), 64);
    int atOnce = Math.max(1, VALUES_AT_ONCE / keys.columns().size());
    for (int from = 0; from < rows.count(); from += atOnce) {
      Sql query =
          Sql.select(tx.dialect(), keys.columns(), keys.sql() + " t WHERE " + condition + " AND ");
      anyOf(
          tx.dialect(),
          keys.columns(),
          rows.slice(from, Math.min(rows.count(), from + atOnce)),
          query);
      all(tx, query, keys.columns(), keys.readSchema()).forEach(found::add);
    }
    return found.build();
  }

  /** How many of a table's rows have the key of one of these. */
  public static long present(Transaction tx, Target target, Rows rows) {
    return matching(tx, target.keys(), target.keysOf(rows), "1 = 1").count();
  }

  /** The whole result of a query that has few rows. */
  public static Rows all(Transaction tx, Sql query, List<ColumnInfo> columns, TableSchema schema) {
    Rows.Builder found = new Rows.Builder(schema, 64);
    Pager pages = new Pager(schema, PageSize.DEFAULT, page -> page.forEach(found::add));
    tx.dialect().read(tx, query, columns, pages);
    pages.flush();
    return found.build();
  }

  public static boolean isEmpty(Transaction tx, String rows) {
    return areEmpty(tx, List.of(rows)).get(0);
  }

  public static boolean isEmpty(Transaction tx, Sql rows) {
    Sql query = rows.within(from -> tx.dialect().selectValues(hasRows(from)));
    return tx.query(query, row -> row.getInt(1)).contains(0);
  }

  private static String hasRows(String rows) {
    return "CASE WHEN EXISTS (SELECT 1 FROM " + rows + ") THEN 1 ELSE 0 END";
  }

  /** The same for many table expressions, in few round trips. */
  public static List<Boolean> areEmpty(Transaction tx, List<String> rows) {
    List<Boolean> empty = new ArrayList<>();
    while (empty.size() < rows.size()) {
      List<String> tests =
          rows.stream().skip(empty.size()).limit(TABLES_IN_A_QUERY).map(Lookups::hasRows).toList();
      tx.query(
          tx.dialect().selectValues(String.join(", ", tests)),
          row -> {
            for (int i = 1; i <= tests.size(); i++) {
              empty.add(row.getInt(i) == 0);
            }
            return true;
          });
    }
    return empty;
  }

  /** Does {@link Dialect#compare} for a database that cannot compare rows of values. */
  public static void compareOneByOne(
      Dialect dialect, Sql query, List<ColumnInfo> columns, String operator, Row bound) {
    String strictly = operator.substring(0, 1);
    for (int i = 0; i < columns.size(); i++) {
      String name = "t." + dialect.quote(columns.get(i).name()) + " ";
      Mapping mapping = columns.get(i).mapping();
      if (i == columns.size() - 1) {
        query.add(name + operator + " ").add(mapping, bound.field(i));
      } else {
        // The first half gives an index a range to seek.
        query.add("(" + name + strictly + "= ").add(mapping, bound.field(i));
        query.add(" AND (" + name + strictly + " ").add(mapping, bound.field(i)).add(" OR ");
      }
    }
    query.add("))".repeat(columns.size() - 1));
  }

  /** Adds the condition that row {@code t} has one of these keys, where NULL matches NULL. */
  public static void anyOf(Dialect dialect, List<ColumnInfo> key, Rows keys, Sql query) {
    boolean single = key.size() == 1 && keys.stream().noneMatch(row -> row.field(0).isNull());
    query.add(single ? "t." + dialect.quote(key.get(0).name()) + " IN (" : "(");
    for (int row = 0; row < keys.count(); row++) {
      query.add(row == 0 ? "" : single ? ", " : " OR ");
      for (int i = 0; i < key.size(); i++) {
        Field value = keys.get(row).field(i);
        query.add(single ? "" : (i == 0 ? "t." : " AND t.") + dialect.quote(key.get(i).name()));
        if (value.isNull()) {
          query.add(" IS NULL");
        } else {
          query.add(single ? "" : " = ").add(key.get(i).mapping(), value);
        }
      }
    }
    query.add(")");
  }

  /** Those of the keys whose row has no parent by some foreign key. */
  public static Rows orphans(Transaction tx, Target keys, Rows rows) {
    String condition =
        keys.table().foreignKeys().stream()
            .map(key -> "(" + key.orphaned(tx.dialect(), tx.dialect().quote(key.parent())) + ")")
            .collect(joining(" OR ", "(", ")"));
    return matching(tx, keys, rows, condition);
  }
}
