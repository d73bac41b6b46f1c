package dev.driftless.cdc.h2;

import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.dialect.QueueTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.api.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * The trigger that H2 calls for each changed row. H2 stores this class's name, so it is fixed, and
 * it must be on the class path of any process that opens the database to write.
 */
public final class QueueTrigger implements Trigger {
  private static final Pattern NAME =
      Pattern.compile("(driftless_\\p{XDigit}+_\\p{XDigit}+)_\\p{XDigit}+$");
  private static final int OWN_COLUMNS = 3;

  /** Where the key is in a row. It is empty if the table no longer has all of its columns. */
  private record Layout(String insert, String gap, List<Integer> positions) {}

  private String schema = "";
  private String trigger = "";
  private String queue = "";
  private String table = "";
  private volatile @Nullable Layout layout;

  /**
   * While H2 alters a table, both it and its trigger have other names, which end in the real ones.
   */
  @Override
  public void init(
      Connection connection,
      String schemaName,
      String triggerName,
      String tableName,
      boolean before,
      int type)
      throws SQLException {
    Matcher name = NAME.matcher(triggerName);
    if (!name.find()) {
      throw new SQLException("The trigger " + triggerName + " was not made by Driftless");
    }
    schema = schemaName;
    trigger = name.group();
    queue = name.group(1);
    table = tableName;
  }

  @Override
  public void fire(Connection connection, Object @Nullable [] oldRow, Object @Nullable [] newRow)
      throws SQLException {
    Layout known = layout;
    if (known == null) {
      known = layout(connection);
      layout = known;
    }

    try (PreparedStatement insert = connection.prepareStatement(known.insert())) {
      boolean sameKey =
          oldRow != null
              && newRow != null
              && known.positions().stream().allMatch(i -> Objects.deepEquals(oldRow[i], newRow[i]));
      if (oldRow != null) {
        note(insert, sameKey ? QueueTable.CHANGED : QueueTable.REMOVED, known, oldRow);
      }
      if (newRow != null && !sameKey) {
        note(insert, QueueTable.NEW, known, newRow);
      }
    } catch (SQLException e) {
      noteGap(connection, known, e);
    }
  }

  private static void note(PreparedStatement insert, int op, Layout layout, Object[] row)
      throws SQLException {
    insert.setInt(1, layout.positions().isEmpty() ? QueueTable.GAP : op);
    for (int i = 0; i < layout.positions().size(); i++) {
      insert.setObject(i + 2, row[layout.positions().get(i)]);
    }
    insert.executeUpdate();
  }

  /** A key that the queue no longer holds, or a queue that is gone, must not fail the write. */
  private void noteGap(Connection connection, Layout known, SQLException e) throws SQLException {
    layout = null;
    if (String.valueOf(e.getSQLState()).startsWith("22")) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(known.gap());
      }
    } else if (!String.valueOf(e.getSQLState()).startsWith("42S")) {
      throw e;
    }
  }

  private Layout layout(Connection connection) throws SQLException {
    List<String> tables =
        strings(
            connection,
            "SELECT event_object_table FROM information_schema.triggers WHERE trigger_schema = ? AND trigger_name = ?",
            trigger);
    String columns =
        "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position";
    List<String> all =
        strings(
            connection,
            columns,
            tables.isEmpty() ? table.replaceFirst("_COPY_\\d+_\\d+$", "") : tables.get(0));
    List<String> key = strings(connection, columns, queue).stream().skip(OWN_COLUMNS).toList();
    List<String> found = !key.isEmpty() && all.containsAll(key) ? key : List.of();
    String start = "INSERT INTO " + quote(schema) + "." + quote(queue) + " (driftless_op";
    return new Layout(
        start
            + found.stream().map(column -> ", " + quote(column)).collect(joining())
            + ") VALUES (?"
            + ", ?".repeat(found.size())
            + ")",
        start + ") VALUES (" + QueueTable.GAP + ")",
        found.stream().map(all::indexOf).toList());
  }

  private List<String> strings(Connection connection, String query, String name)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setString(1, schema);
      statement.setString(2, name);
      List<String> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
      return values;
    }
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
