package dev.driftless.cdc.mysql;

import static dev.driftless.cdc.mysql.Edge.acts;
import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * InnoDB's cascades fire no trigger. So each table from which one can reach a followed table gets
 * triggers that walk the same foreign keys, and queue the rows at their end.
 */
final class Cascades {
  /** InnoDB refuses deeper cascades. */
  private static final int MAX_DEPTH = 15;

  /** Past so many paths in one trigger, the deeper ones note a gap. */
  private static final int MAX_PATHS = 100;

  /** What a cascade does to a row: deletes it, if no columns are given, or changes those. */
  private record Step(Edge edge, List<String> changed) {}

  private final QueueTable queue;
  private final Dialect dialect;
  private final List<Edge> edges = new ArrayList<>();
  private int paths;

  Cascades(Transaction tx, QueueTable queue) {
    this.queue = queue;
    this.dialect = queue.dialect();
    Set<TableName> seen = new HashSet<>(Set.of(queue.table()));
    Deque<TableName> open = new ArrayDeque<>(seen);
    while (!open.isEmpty()) {
      for (Edge edge : Edge.from(tx, open.remove())) {
        if (acts(edge.onDelete()) || acts(edge.onUpdate())) {
          edges.add(edge);
          if (seen.add(edge.key().parent())) {
            open.add(edge.key().parent());
          }
        }
      }
    }
    edges.sort(Comparator.comparing(edge -> edge.key().toString()));
  }

  /** The condition that an update changes any of these columns, if only in letter case. */
  static String changed(Dialect dialect, List<String> columns) {
    return columns.stream()
        .map(
            column ->
                "CAST(OLD.%1$s AS BINARY) <=> CAST(NEW.%1$s AS BINARY)"
                    .formatted(dialect.quote(column)))
        .collect(joining(" AND ", "NOT (", ")"));
  }

  List<TableName> ancestors() {
    return edges.stream().map(edge -> edge.key().parent()).distinct().toList();
  }

  String beforeDelete(TableName table) {
    return withinLimit(
        depth ->
            steps(table, List.of()).stream()
                .map(step -> walk(List.of(step), "OLD", depth))
                .collect(joining()));
  }

  /** Before the update, the keys that rows have. After it, those that a cascade has given them. */
  String onUpdate(TableName table, boolean after) {
    return withinLimit(
        depth -> {
          StringBuilder body = new StringBuilder();
          for (Edge edge : edges) {
            if (edge.key().parent().equals(table) && acts(edge.onUpdate())) {
              String walk =
                  walk(List.of(new Step(edge, edge.key().columns())), after ? "NEW" : "OLD", depth);
              body.append(
                  walk.isEmpty()
                      ? ""
                      : "IF "
                          + changed(dialect, edge.key().parentColumns())
                          + " THEN "
                          + walk
                          + "END IF;\n");
            }
          }
          return body.toString();
        });
  }

  private String withinLimit(IntFunction<String> body) {
    String deepest = "";
    for (int depth = 1; depth <= MAX_DEPTH + 1; depth++) {
      paths = 0;
      String text = body.apply(depth);
      if (depth > 1 && paths > MAX_PATHS) {
        break;
      }
      deepest = text;
    }
    return deepest;
  }

  private List<Step> steps(TableName table, List<String> changed) {
    List<Step> steps = new ArrayList<>();
    for (Edge edge : edges) {
      if (!edge.key().parent().equals(table)) {
        continue;
      }
      if (changed.isEmpty() && acts(edge.onDelete())) {
        steps.add(
            new Step(edge, edge.onDelete().equals("CASCADE") ? List.of() : edge.key().columns()));
      } else if (acts(edge.onUpdate())
          && !Collections.disjoint(changed, edge.key().parentColumns())) {
        steps.add(new Step(edge, edge.key().columns()));
      }
    }
    return steps;
  }

  /**
   * The statements for one path and those that go on from it. They lock, to see the latest rows.
   */
  private String walk(List<Step> path, String row, int depth) {
    paths++;
    Step last = path.get(path.size() - 1);
    TableName table = last.edge().key().child();
    StringBuilder from = new StringBuilder(" FROM ");
    for (int i = 0; i < path.size(); i++) {
      ForeignKey key = path.get(i).edge().key();
      from.append(i == 0 ? "" : " JOIN ").append(dialect.quote(key.child())).append(" c").append(i);
      from.append(i == 0 ? "" : " ON " + key.join(dialect, "c" + i, "c" + (i - 1)));
    }
    from.append(" WHERE ")
        .append(path.get(0).edge().key().join(dialect, "c0", row))
        .append(" LOCK IN SHARE MODE");
    boolean renames =
        queue.key().stream().anyMatch(column -> last.changed().contains(column.name()));
    String own =
        !table.equals(queue.table()) || (row.equals("NEW") && !renames)
            ? ""
            : note(
                row.equals("NEW") ? QueueTable.NEW : QueueTable.CHANGED,
                "SELECT " + queue.keys("c" + (path.size() - 1) + ".") + from);
    List<Step> next = path.size() == MAX_DEPTH ? List.of() : steps(table, last.changed());
    String deeper =
        next.stream()
            .map(
                step ->
                    path.size() == depth
                        ? MySqlTriggers.gap(queue) + "\n"
                        : walk(Stream.concat(path.stream(), Stream.of(step)).toList(), row, depth))
            .distinct()
            .collect(joining());
    return (own + deeper).isEmpty()
        ? ""
        : "IF EXISTS (SELECT 1" + from + ") THEN\n" + own + deeper + "END IF;\n";
  }

  /**
   * Row by row, as INSERT ... SELECT can hold the queue's AUTO-INC lock while it waits for a row
   * whose writer needs that lock next.
   */
  private String note(int op, String keys) {
    String variables = queue.each((column, name) -> queue.variable(column), ", ");
    return """
        BEGIN
          %s
          DECLARE driftless_keys CURSOR FOR %s;
          DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END;
          OPEN driftless_keys;
          LOOP
            FETCH driftless_keys INTO %s;
            INSERT INTO %s (driftless_op, %s) VALUES (%s, %s);
          END LOOP;
        END;
        """
        .formatted(
            queue.each(
                (column, name) ->
                    "DECLARE "
                        + queue.variable(column)
                        + " "
                        + column.column().type().declaration()
                        + ";",
                " "),
            keys,
            variables,
            queue.sql(),
            queue.keys(""),
            op,
            variables);
  }
}
