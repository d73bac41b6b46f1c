package dev.driftless.cdc.mysql;

import dev.driftless.cdc.dialect.Part;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a queue's table and triggers. A trigger that fails because a table or column has changed
 * notes a gap, and lets the application's write pass.
 */
final class MySqlTriggers {
  /** An unknown column or table, and values that the queue's columns no longer hold. */
  private static final String CHANGED_SCHEMA = "1054, 1146, 1264, 1265, 1267, 1292, 1366, 1406";

  private final Transaction tx;
  private final QueueTable queue;
  private final Dialect dialect;
  private final List<Part> parts = new ArrayList<>();

  MySqlTriggers(Transaction tx, QueueTable queue) {
    this.tx = tx;
    this.queue = queue;
    this.dialect = queue.dialect();
  }

  List<Part> parts() {
    String table =
        """
        CREATE TABLE %s (
          driftless_id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
          driftless_at TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
          driftless_op TINYINT NOT NULL,
          %s
        ) ENGINE = InnoDB
        """
            .formatted(
                queue.sql(),
                queue.each(
                    (column, name) -> name + " " + column.column().type().declaration() + " NULL",
                    ", "));
    parts.add(new Part(Part.Sort.TABLE, queue.name(), null, List.of(table)));
    List<String> key = queue.key().stream().map(ColumnInfo::name).toList();
    add("AFTER INSERT", queue.table(), note(QueueTable.NEW, "NEW."));
    add(
        "AFTER UPDATE",
        queue.table(),
        "IF %s THEN %s %s ELSE %s END IF;"
            .formatted(
                Cascades.changed(dialect, key),
                note(QueueTable.REMOVED, "OLD."),
                note(QueueTable.NEW, "NEW."),
                note(QueueTable.CHANGED, "OLD.")));
    add("AFTER DELETE", queue.table(), note(QueueTable.REMOVED, "OLD."));
    Cascades cascades = new Cascades(tx, queue);
    for (TableName ancestor : cascades.ancestors()) {
      add("BEFORE DELETE", ancestor, cascades.beforeDelete(ancestor));
      add("BEFORE UPDATE", ancestor, cascades.onUpdate(ancestor, false));
      add("AFTER UPDATE", ancestor, cascades.onUpdate(ancestor, true));
    }
    return parts;
  }

  private String note(int op, String row) {
    return "INSERT INTO %s (driftless_op, %s) VALUES (%s, %s);"
        .formatted(queue.sql(), queue.keys(""), op, queue.keys(row));
  }

  static String gap(QueueTable queue) {
    return "INSERT INTO " + queue.sql() + " (driftless_op) VALUES (" + QueueTable.GAP + ");";
  }

  private void add(String event, TableName on, String body) {
    if (!body.isEmpty()) {
      parts.add(
          queue.part(
              Part.Sort.TRIGGER,
              on,
              name ->
                  List.of(
                      """
                      CREATE TRIGGER %s %s ON %s FOR EACH ROW BEGIN
                        DECLARE EXIT HANDLER FOR %s BEGIN
                          DECLARE CONTINUE HANDLER FOR 1146 BEGIN END;
                          %s
                        END;
                        %s
                      END
                      """
                          .formatted(
                              dialect.quote(name),
                              event,
                              dialect.quote(on),
                              CHANGED_SCHEMA,
                              gap(queue),
                              body))));
    }
  }
}
