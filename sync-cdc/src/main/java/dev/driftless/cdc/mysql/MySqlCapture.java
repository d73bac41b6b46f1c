package dev.driftless.cdc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.IdRanges;
import dev.driftless.cdc.dialect.Part;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads and tends the queues that {@link MySqlTriggers} fills. */
final class MySqlCapture implements Capture {
  /** MariaDB turns a longer list into a subquery. */
  private static final int IDS_AT_ONCE = 900;

  @Override
  public List<Part> parts(Transaction tx, QueueTable queue) {
    return new MySqlTriggers(tx, queue).parts();
  }

  @Override
  public List<Part.Found> found(Transaction tx, String schema, String prefix) {
    return tx.query(
        """
        SELECT 'TABLE', table_schema, table_name, NULL, 1, '' FROM information_schema.tables
        WHERE table_schema = ? AND LEFT(table_name, ?) = ?
        UNION ALL
        SELECT 'TRIGGER', trigger_schema, trigger_name, event_object_table, 1, CONCAT(created)
        FROM information_schema.triggers WHERE event_object_schema = ? AND LEFT(trigger_name, ?) = ?
        """,
        Part.Found::read,
        schema,
        prefix.length(),
        prefix,
        schema,
        prefix.length(),
        prefix);
  }

  @Override
  public List<String> grants(Transaction tx, TableName table) {
    String user = tx.strings("SELECT CURRENT_USER()").get(0);
    Dialect dialect = tx.dialect();
    int at = user.lastIndexOf('@');
    return List.of(
        "GRANT SELECT, UPDATE, DELETE ON %s TO %s@%s"
            .formatted(
                dialect.quote(table),
                dialect.quote(user.substring(0, at)),
                dialect.quote(user.substring(at + 1))));
  }

  /** A trigger keeps the mode that it was made under, and its body has semicolons. */
  @Override
  public String script(List<String> statements) {
    return statements.stream()
        .map(statement -> statement.strip() + "\n;;\n")
        .collect(
            joining(
                "",
                "SET NAMES utf8mb4;\nSET sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES';\nDELIMITER ;;\n",
                "DELIMITER ;\n"));
  }

  @Override
  public Set<String> pieces(Transaction tx, QueueTable queue) {
    return Set.copyOf(
        tx.strings(
            "SELECT partition_name FROM information_schema.partitions WHERE table_schema = ? AND table_name = ? AND partition_name IS NOT NULL",
            queue.table().schema(),
            queue.table().name()));
  }

  /** Names and schemas stand as constants, so that MariaDB opens only these tables. */
  @Override
  public String watch(Dialect dialect, List<Part> parts, List<QueueTable> queues) {
    Map<String, Set<String>> tables = new TreeMap<>();
    Stream.concat(
            parts.stream().map(part -> Objects.requireNonNullElse(part.on(), part.name())),
            queues.stream().map(QueueTable::table))
        .forEach(
            table ->
                tables
                    .computeIfAbsent(table.schema(), schema -> new TreeSet<>())
                    .add(literal(table.name())));
    StringJoiner queries = new StringJoiner(" UNION ALL ");
    String digest =
        "SELECT SUM(CRC32(CONCAT_WS(' ', %s))) FROM information_schema.%s WHERE %s = %s AND %s IN (%s)";
    tables.forEach(
        (schema, names) -> {
          String in = String.join(", ", names);
          queries.add(
              digest.formatted(
                  "trigger_name, event_object_table, created",
                  "triggers",
                  "event_object_schema",
                  literal(schema),
                  "event_object_table",
                  in));
          queries.add(
              digest.formatted(
                  "table_name, column_name, column_type, collation_name, column_key",
                  "columns",
                  "table_schema",
                  literal(schema),
                  "table_name",
                  in));
          queries.add(
              digest.formatted(
                  "table_name, partition_name",
                  "partitions",
                  "table_schema",
                  literal(schema),
                  "table_name",
                  in));
          queries.add(
              digest.formatted(
                  "constraint_name, update_rule, delete_rule",
                  "referential_constraints",
                  "constraint_schema",
                  literal(schema),
                  "table_name",
                  in));
        });
    return queries.toString();
  }

  /** A name in hex means the same under every SQL mode. */
  private static String literal(String text) {
    return text.matches("[\\w $-]+")
        ? "'" + text + "'"
        : "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
  }

  @Override
  public boolean missesTruncate() {
    return true;
  }

  /** A scan of a range would lock the entry after it, and so wait for that one's transaction. */
  @Override
  public void remove(Transaction tx, TableName queue, IdRanges ranges) {
    String name = tx.dialect().quote(queue);
    Iterator<Long> ids =
        IntStream.range(0, ranges.count())
            .boxed()
            .flatMap(i -> Stream.iterate(ranges.first(i), id -> id <= ranges.last(i), id -> id + 1))
            .iterator();
    while (ids.hasNext()) {
      StringJoiner list = new StringJoiner(",", "(", ")");
      for (int i = 0; i < IDS_AT_ONCE && ids.hasNext(); i++) {
        list.add(ids.next().toString());
      }
      tx.execute(
          "DELETE "
              + name
              + " FROM "
              + name
              + " FORCE INDEX (PRIMARY) WHERE driftless_id IN "
              + list);
    }
  }

  @Override
  public String oldestMillis() {
    return "TIMESTAMPDIFF(MICROSECOND, MIN(driftless_at), NOW(3)) DIV 1000";
  }
}
