package dev.driftless.cdc.postgresql;

import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.dialect.Part;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Writes a queue's table, functions and triggers. An entry holds all keys of one statement as
 * arrays, and its id is that of its transaction: a sequence would change what {@code lastval()}
 * tells the application. That of an update has the old keys and then as many new ones.
 *
 * <p>A function runs with its owner's rights and no search path of its own, which would cost time
 * at each call, so every name in it is qualified. It reads keys in a block that catches errors, and
 * notes a gap if that fails, so no change of the table can fail the application's writes. The
 * insert is outside that block, where it takes no transaction id of its own.
 *
 * <p>A function that names a type fails once that is renamed. So where a key has a type of the
 * user's own, the keys go into a record that takes its types from the queue table.
 */
final class PgTriggers {
  private static final int KEYS_IN_AN_ENTRY = 10_000;

  private final QueueTable queue;
  private final Dialect dialect;
  private final Map<String, String> types = new HashMap<>();
  private final boolean perRow;
  private final List<Part> parts = new ArrayList<>();

  PgTriggers(Transaction tx, QueueTable queue) {
    this.queue = queue;
    this.dialect = queue.dialect();
    String table = dialect.quote(queue.table());
    for (ColumnInfo column : queue.key()) {
      if (column.column().type().declaration().endsWith("[]")) {
        throw new IllegalArgumentException(
            "The key of "
                + queue.table()
                + " has the array "
                + column.name()
                + ", which a trigger queue cannot hold");
      }
      types.put(
          column.name(),
          tx.strings(
                  "SELECT format('%I.%I', nspname, typname) FROM pg_attribute JOIN pg_type t ON t.oid = atttypid"
                      + " JOIN pg_namespace n ON n.oid = typnamespace WHERE attrelid = CAST(? AS regclass) AND attname = ?",
                  table, column.name())
              .get(0));
    }
    if (!queue.source().source().ownRows()
        && !tx.strings(
                "SELECT 1 FROM pg_inherits JOIN pg_class c ON c.oid = inhparent WHERE inhparent = CAST(? AS regclass) AND relkind = 'r'",
                table)
            .isEmpty()) {
      throw new IllegalArgumentException(
          "Other tables inherit from "
              + queue.table()
              + ", and its triggers would not see their rows. Follow each on its own, as tables() lists them");
    }
    // Statement triggers miss writes to a partition, those through a parent, and logical
    // replication.
    perRow =
        !tx.strings(
                """
                SELECT 1 FROM pg_class c WHERE oid = CAST(? AS regclass) AND (relkind = 'p'
                  OR EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
                  OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid))
                """,
                table)
            .isEmpty();
  }

  List<Part> parts() {
    parts.add(new Part(Part.Sort.TABLE, queue.name(), null, table()));
    if (perRow) {
      add("INSERT", "FOR EACH ROW", rowBody(QueueTable.NEW, "NEW"));
      add("UPDATE", "FOR EACH ROW", rowBody(QueueTable.CHANGED, "OLD", "NEW"));
      add("DELETE", "FOR EACH ROW", rowBody(QueueTable.REMOVED, "OLD"));
    } else {
      add(
          "INSERT",
          "REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT",
          statementBody(QueueTable.NEW, "new_rows"));
      add(
          "UPDATE",
          "REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT",
          statementBody(QueueTable.CHANGED, "old_rows", "new_rows"));
      add(
          "DELETE",
          "REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT",
          statementBody(QueueTable.REMOVED, "old_rows"));
    }
    add(
        "TRUNCATE",
        "FOR EACH STATEMENT",
        "BEGIN " + unlessQueueIsGone() + gap() + " RETURN NULL; END");
    return parts;
  }

  /** It has no index, so that an entry costs the application one small insert. */
  private List<String> table() {
    return List.of(
        """
        CREATE TABLE %s (
          driftless_id bigint NOT NULL DEFAULT pg_catalog.txid_current(),
          driftless_at timestamptz NOT NULL DEFAULT pg_catalog.clock_timestamp(),
          driftless_op smallint NOT NULL DEFAULT 0,
          %s
        ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000)
        """
            .formatted(
                queue.sql(),
                queue.each((column, name) -> name + " " + types.get(column.name()) + "[]", ", ")),
        // Under a publication for all tables, a table without an identity refuses deletes.
        "ALTER TABLE "
            + queue.sql()
            + " REPLICA IDENTITY FULL, "
            + queue.each((column, name) -> "ALTER " + name + " SET STORAGE EXTERNAL", ", "));
  }

  private void add(String event, String level, String body) {
    Part function =
        queue.part(
            Part.Sort.FUNCTION,
            queue.name(),
            name ->
                List.of(
                    "CREATE FUNCTION %s() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS %s"
                        .formatted(dialect.quote(name), PgCdc.literal(body)),
                    "REVOKE ALL ON FUNCTION " + dialect.quote(name) + "() FROM PUBLIC"));
    String table = dialect.quote(queue.table());
    parts.add(function);
    parts.add(
        queue.part(
            Part.Sort.TRIGGER,
            queue.table(),
            name ->
                List.of(
                    "CREATE TRIGGER %s AFTER %s ON %s %s EXECUTE FUNCTION %s()"
                        .formatted(
                            dialect.quote(name.name()),
                            event,
                            table,
                            level,
                            dialect.quote(function.name())),
                    // It then fires for bulk loads that run as a replica, too.
                    "ALTER TABLE "
                        + table
                        + " ENABLE ALWAYS TRIGGER "
                        + dialect.quote(name.name()))));
  }

  private String gap() {
    return "INSERT INTO " + queue.sql() + " (driftless_op) VALUES (" + QueueTable.GAP + ");";
  }

  /** If it has only moved, along with its schema, it is told of the gap. */
  private String unlessQueueIsGone() {
    return """
        IF pg_catalog.to_regclass(%s) IS NULL THEN
            BEGIN
              EXECUTE pg_catalog.format('INSERT INTO %%I.%%I (driftless_op) VALUES (%s)', TG_TABLE_SCHEMA, %s);
            EXCEPTION WHEN undefined_table THEN
            END;
            RETURN NULL;
          END IF;
        """
        .formatted(PgCdc.literal(queue.sql()), QueueTable.GAP, PgCdc.literal(queue.name().name()));
  }

  private boolean hasOwnTypes() {
    return types.values().stream().anyMatch(type -> !type.startsWith("pg_catalog."));
  }

  /** Where a function keeps the values of one key column. */
  private String variable(ColumnInfo column) {
    return hasOwnTypes()
        ? "driftless_keys." + dialect.quote(column.name())
        : queue.variable(column);
  }

  private String body(BiFunction<ColumnInfo, String, String> keys, String store) {
    return """
        DECLARE %s
        BEGIN
          %s  BEGIN
            %s
          EXCEPTION WHEN OTHERS THEN
            %s
            RETURN NULL;
          END;
          %s
          RETURN NULL;
        END
        """
        .formatted(
            hasOwnTypes()
                ? "driftless_keys record;"
                : queue.each(
                    (column, name) -> variable(column) + " " + types.get(column.name()) + "[];",
                    " "),
            unlessQueueIsGone(),
            (hasOwnTypes() ? "SELECT * INTO driftless_keys FROM " + queue.sql() + " LIMIT 0; " : "")
                + queue.each(
                    (column, name) -> variable(column) + " := " + keys.apply(column, name) + ";",
                    " "),
            gap(),
            store);
  }

  private String insert(int op) {
    return "INSERT INTO %s (driftless_op, %s) VALUES (%s, %s);"
        .formatted(
            queue.sql(), queue.keys(""), op, queue.each((column, name) -> variable(column), ", "));
  }

  private String rowBody(int op, String... rows) {
    return body(
        (column, name) ->
            Stream.of(rows).map(row -> row + "." + name).collect(joining(", ", "ARRAY[", "]")),
        insert(op));
  }

  private String statementBody(int op, String... tables) {
    Function<UnaryOperator<String>, String> select =
        columns ->
            Stream.of(tables)
                .map(table -> "SELECT " + columns.apply(table) + " FROM " + table + " r")
                .collect(joining(" UNION ALL "));
    return body(
        (column, name) ->
            "ARRAY(" + select.apply(table -> "r." + name) + " LIMIT " + KEYS_IN_AN_ENTRY + ")",
        """
        IF %1$s[%2$s] IS NOT NULL THEN
            BEGIN
              INSERT INTO %3$s (driftless_op, %4$s) SELECT r.driftless_op, %5$s FROM (
                SELECT r.*, pg_catalog.row_number() OVER () OPERATOR(pg_catalog./) %2$s AS driftless_entry FROM (%6$s) r
              ) r GROUP BY r.driftless_op, r.driftless_entry;
            EXCEPTION WHEN OTHERS THEN
              %7$s
            END;
          ELSIF %1$s[1] IS NOT NULL THEN
            %8$s
          END IF;"""
            .formatted(
                variable(queue.key().get(0)),
                KEYS_IN_AN_ENTRY,
                queue.sql(),
                queue.keys(""),
                queue.each((column, name) -> "pg_catalog.array_agg(r." + name + ")", ", "),
                select.apply(
                    table ->
                        (table.equals("new_rows") ? QueueTable.NEW : QueueTable.REMOVED)
                            + " AS driftless_op, "
                            + queue.keys("r.")),
                gap(),
                insert(op)));
  }
}
