package dev.driftless.cdc.dialect;

import static java.util.stream.Collectors.joining;

import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Sessions;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How one kind of database records changed keys with triggers, and how they are read back. */
public interface Capture extends ChangedKeys {

  /** A queue's table and all that fills it. */
  List<Part> parts(Transaction tx, QueueTable queue);

  /** The objects in a schema whose names start so. */
  List<Part.Found> found(Transaction tx, String schema, String prefix);

  default String drop(Dialect dialect, Part part) {
    return "DROP " + part.sort() + " IF EXISTS " + dialect.quote(part.name());
  }

  /**
   * The statements that make an object, with a {@linkplain Part.Found#stamp() stamp} if it gets
   * none by itself.
   */
  default List<String> create(Dialect dialect, Part part) {
    return part.create();
  }

  /** What a DBA runs after making an object, so that this connection's user can work with it. */
  default List<String> handOver(Transaction tx, Part part) {
    return List.of();
  }

  /** Statements as a file for the database's own client. */
  default String script(List<String> statements) {
    return statements.stream().map(statement -> statement.strip() + ";\n").collect(joining());
  }

  /** Waits for transactions that wrote to the table before its triggers, if making them did not. */
  default void awaitEarlierWriters(Transaction tx, QueueTable queue) {}

  /**
   * Names the storage that holds the table's rows, such as its partitions. If one name goes, rows
   * may have changed with no trigger firing.
   */
  default Set<String> pieces(Transaction tx, QueueTable queue) {
    return Set.of();
  }

  /** Whether all rows of a piece that has been added went through the triggers. */
  default boolean wasAlwaysCaptured(Transaction tx, String piece) {
    return true;
  }

  /**
   * A cheap query whose rows change when {@link #found}, {@link #pieces} or a table's columns do.
   */
  String watch(Dialect dialect, List<Part> parts, List<QueueTable> queues);

  /** The schemas that have a queue of this prefix, but no register and so no copy of the whole. */
  default List<String> outlyingSchemas(Transaction tx, String prefix, String register) {
    return tx.strings(
        "SELECT table_schema FROM information_schema.tables WHERE table_name LIKE ? GROUP BY table_schema"
            + " HAVING COUNT(CASE WHEN table_name = ? THEN 1 END) = 0",
        prefix + "%",
        register);
  }

  /** Whether TRUNCATE fires no trigger and changes no piece. */
  boolean missesTruncate();

  /** The condition that no entry says that row {@code t} has got its key. */
  default String notNew(QueueTable queue) {
    return "((%s) IN (SELECT %s FROM %s WHERE %s = %s)) IS NOT TRUE"
        .formatted(queue.keys("t."), queue.keys(""), queue.sql(), QueueTable.OP, QueueTable.NEW);
  }

  /** A table in a statement that must not wait for the rows of open transactions. */
  default String withoutWaiting(String table) {
    return table;
  }

  /** The entries that the transaction sees. The ranges cover no entry that it does not see. */
  default IdRanges visible(Transaction tx, QueueTable queue) {
    IdRanges ranges = new IdRanges();
    tx.run(
        () -> {
          // Each range's ends, so that a long backlog is not sent id by id.
          try (Statement statement = tx.connection().createStatement();
              ResultSet range =
                  statement.executeQuery(
                      "SELECT MIN(id), MAX(id) FROM (SELECT %1$s AS id, %1$s - ROW_NUMBER() OVER (ORDER BY %1$s) AS run FROM %2$s) ids GROUP BY run ORDER BY 1"
                          .formatted(QueueTable.ID, queue.sql()))) {
            while (range.next()) {
              ranges.add(range.getLong(1), range.getLong(2));
            }
          }
        });
    return ranges;
  }

  /** Removes entries, without waiting for any that an open transaction has made. */
  default void remove(Transaction tx, TableName queue, IdRanges ranges) {
    String sql =
        "DELETE FROM "
            + withoutWaiting(tx.dialect().quote(queue))
            + " WHERE "
            + QueueTable.ID
            + " BETWEEN ? AND ?";
    for (int i = 0; i < ranges.count(); i++) {
      tx.execute(sql, ranges.first(i), ranges.last(i));
    }
  }

  /**
   * The statement that gives the space of removed entries back, if that does not happen by itself.
   */
  default Optional<String> tidy(Transaction tx, TableName queue) {
    return Optional.empty();
  }

  @Override
  default String keys(QueueTable queue) {
    return distinct(queue, queue.sql() + " q WHERE " + QueueTable.OP + " < " + QueueTable.GAP);
  }

  /** The distinct keys of a table expression whose alias is {@code q}. */
  static String distinct(QueueTable queue, String from) {
    return distinct(queue, from, "");
  }

  /** The same, with aggregates that each follow a comma. */
  static String distinct(QueueTable queue, String from, String aggregates) {
    String groups =
        queue.each(
            (column, name) ->
                "q."
                    + name
                    + column.mapping().exactForm("q." + name).map(form -> ", " + form).orElse(""),
            ", ");
    return "(SELECT "
        + queue.keys("q.")
        + aggregates
        + " FROM "
        + from
        + " GROUP BY "
        + groups
        + ")";
  }

  /** SQL for the age of the oldest entry, in milliseconds. */
  String oldestMillis();

  /** SQL for the time of an entry, on the scale of {@link Sessions#clockMillis()}. */
  String writtenMillis();

  /**
   * Like {@link #keys}, with two more columns: {@code driftless_last}, the {@linkplain
   * #writtenMillis time} of the key's last entry, and {@code driftless_absent}, which is 1 if no
   * row had the key before its first entry, 0 if one had, and 2 if that is as it is now.
   */
  default String history(QueueTable queue) {
    return distinct(
        queue,
        queue.sql() + " q WHERE " + QueueTable.OP + " < " + QueueTable.GAP,
        ", MAX(%s) AS driftless_last, CASE WHEN MIN(CASE WHEN driftless_op = %s THEN driftless_id END) = MIN(driftless_id) THEN 1 ELSE 0 END AS driftless_absent"
            .formatted(writtenMillis(), QueueTable.NEW));
  }
}
