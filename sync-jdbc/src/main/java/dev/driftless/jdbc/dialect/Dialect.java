package dev.driftless.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.ColumnType;
import dev.driftless.core.Pager;
import dev.driftless.core.Row;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/**
 * All that is particular to one kind of database. An instance serves one server and is thread-safe.
 */
public interface Dialect {

  /** The product's name, as in {@link ColumnType#database()}. */
  String name();

  /** A name as SQL. */
  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  default String quote(TableName table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  /** Names as SQL, with commas between them and {@code prefix} before each. */
  default String quote(String prefix, List<String> names) {
    return names.stream().map(name -> prefix + quote(name)).collect(joining(", "));
  }

  Sessions sessions();

  Fault classify(SQLException e);

  Catalog catalog();

  Ddl ddl();

  /** A query that gives one row of these values, from no table. */
  default String selectValues(String values) {
    return "SELECT " + values;
  }

  /** What ends a query with ORDER BY that is to give only its first rows. */
  default String firstRows(int count) {
    return " LIMIT " + count;
  }

  /** What ends a query with ORDER BY that is to pass over so many rows and give the next. */
  default String oneRowAfter(long skipped) {
    return " LIMIT 1 OFFSET " + skipped;
  }

  /**
   * Adds the condition that some columns of row {@code t}, taken in order, compare so with a bound.
   *
   * @param operator {@code >} or {@code <=}
   */
  default void compare(Sql query, List<ColumnInfo> columns, String operator, Row bound) {
    query.add(
        "("
            + quote("t.", columns.stream().map(ColumnInfo::name).toList())
            + ") "
            + operator
            + " (");
    for (int i = 0; i < columns.size(); i++) {
      query.add(i == 0 ? "" : ", ").add(columns.get(i).mapping(), bound.field(i));
    }
    query.add(")");
  }

  /**
   * Whether binary values compare byte for byte, also empty ones, long ones and those that end in
   * zeros.
   */
  default boolean comparesBytesExactly() {
    return true;
  }

  /** How many bytes the values of a primary key may have together, at two for a character. */
  default int maxKeyBytes() {
    return Integer.MAX_VALUE;
  }

  /** What follows the columns of an insert that gives an identity column its value. */
  default String overridingIdentity() {
    return " OVERRIDING SYSTEM VALUE";
  }

  /** The count of rows of a statement that has been run. */
  default long count(Statement statement) throws SQLException {
    return statement.getUpdateCount();
  }

  /** Streams the result of a query whose select list is that of these columns. */
  default void read(Transaction tx, Sql query, List<ColumnInfo> columns, Pager pages) {
    ResultSets.read(
        tx, () -> query.prepare(tx.connection()), columns, pages, ResultSets.fetchSize(columns));
  }

  /** A writer for one transaction. */
  default RowWriter writer(Transaction tx) {
    return new StatementWriter(tx);
  }

  /** A way past the foreign keys of a cycle, for one use, if this user has any. */
  Optional<CycleWriter> cycleWriter(Transaction tx);

  /** Moves the sequences that fill a table's columns past the values in it, and never back. */
  default void advanceSequences(Transaction tx, TableInfo table) {}

  /**
   * Makes what generates a column's values give only those from {@code first} to {@code last}. It
   * goes on at {@code next}, unless it is further on within those.
   *
   * @return false if a row with a higher value would take it out of that range all the same
   */
  default boolean confineSequence(
      Transaction tx, TableInfo table, ColumnInfo column, long first, long next, long last) {
    return false;
  }

  /**
   * Has a counter that follows the highest value of its table go on at {@code next}, unless it is
   * further on.
   *
   * @return whether its next value is now from there to {@code last}
   */
  default boolean startCounter(Transaction tx, TableInfo table, long next, long last) {
    return false;
  }
}
