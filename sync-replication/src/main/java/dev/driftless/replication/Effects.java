package dev.driftless.replication;

import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.cdc.internal.queue.OwnWrites;
import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.Origin;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.internal.Spill;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a turn's writes out of the queues, and logs what the node's own triggers and foreign keys
 * have done besides. For one turn.
 */
final class Effects {
  /** So many keys are compared in memory at once. */
  private static final int KEYS_AT_ONCE = 200_000;

  private final Site site;
  private final Tables tables;
  private final Turn turn;
  private final OwnWrites queues;
  private final Written written;
  private final Written.From from;
  private final Set<String> cascaded;
  private final Set<String> reached;

  Effects(Site site, Turn turn, OwnWrites queues, Written written, Written.From from) {
    this.site = site;
    this.tables = site.tables();
    this.turn = turn;
    this.queues = queues;
    this.written = written;
    this.from = from;
    this.cascaded = written.cascaded();
    this.reached = written.reached();
  }

  /** Throws an {@link Overlap} if the application has changed one of all those rows too. */
  void log() {
    List<QueueTable> filled = queues.waiting(turn.tx);
    boolean triggers =
        written.tables.stream().anyMatch(tables::hasTriggers)
            || filled.stream().anyMatch(queue -> !written.tables.contains(nameOf(queue)));
    try (Spill queued = new Spill()) {
      filled.stream()
          .filter(
              queue ->
                  reached.contains(nameOf(queue))
                      || (from != Written.From.SNAPSHOT
                          && (triggers || !queue.source().info().foreignKeys().isEmpty())))
          .forEach(queue -> queues.keys(turn.tx, queue, queued::add));
      queues.discard(turn.state, filled);
      Set<RowId> waiting = requireNoOverlap();
      Map<RowId, Row> others = new LinkedHashMap<>();
      queued.forEach(
          keys -> {
            List<RowId> ids = ids(keys);
            IntStream.range(0, ids.size())
                .filter(i -> !waiting.contains(ids.get(i)))
                .forEach(i -> others.put(ids.get(i), keys.get(i)));
            if (others.size() >= KEYS_AT_ONCE) {
              logOthers(others);
            }
          });
      logOthers(others);
    }
  }

  private String nameOf(QueueTable queue) {
    return tables.nameOf(queue.table().name());
  }

  /** Returns the rows whose changes by the application wait in the queues. */
  private Set<RowId> requireNoOverlap() {
    Set<RowId> waiting = new HashSet<>();
    for (QueueTable queue : queues.waiting(turn.tx)) {
      queues.keys(
          turn.tx,
          queue,
          keys -> {
            waiting.addAll(ids(keys));
            if (reached.contains(nameOf(queue)) && hasCascadedTo(nameOf(queue), keys)) {
              throw new Overlap();
            }
          });
    }
    if (!waiting.isEmpty()) {
      written.pages.forEach(
          rows -> {
            if (tables.plan.goesUp(tables.nameOf(rows.schema().name()))
                && ids(rows).stream().anyMatch(waiting::contains)) {
              throw new Overlap();
            }
          });
    }
    return waiting;
  }

  /**
   * Whether one of these rows is gone or refers elsewhere for this turn, and not yet for others.
   */
  private boolean hasCascadedTo(String table, Rows keys) {
    Map<RowId, Row> inside = Present.inTable(tables, turn.tx, table, keys);
    Map<RowId, Row> outside =
        site.store.database.read(tx -> Present.inTable(tables, tx, table, keys));
    return outside.entrySet().stream()
        .anyMatch(row -> isCutOff(table, row.getValue(), inside.get(row.getKey())));
  }

  private boolean isCutOff(String table, Row before, @Nullable Row after) {
    return after == null
        || !tables.isSame(
            table, written.links(table, Rows.of(before.schema(), List.of(before))).get(0), after);
  }

  private List<RowId> ids(Rows rows) {
    turn.progress();
    return tables.ids(tables.nameOf(rows.schema().name()), rows);
  }

  /** Logs those of the rows that are not as this turn has written them. */
  private void logOthers(Map<RowId, Row> keys) {
    if (keys.isEmpty()) {
      return;
    }
    Map<RowId, Row> exposed = removeWritten(keys);
    Present.pages(
        keys.values().stream(),
        page -> {
          String table = tables.nameOf(page.schema().name());
          List<RowId> ids = ids(page);
          Map<RowId, Row> present = Present.inTable(tables, turn.tx, table, page);
          List<Row> changed = new ArrayList<>();
          for (int i = 0; i < ids.size(); i++) {
            Row sent = exposed.get(ids.get(i));
            Row there = present.get(ids.get(i));
            if (sent == null || isCutOff(table, sent, there)) {
              long stamp = Entry.stamp(page.get(i));
              Origin origin =
                  new Origin("", sent == null ? stamp : Stamp.of(Stamp.millis(stamp), false));
              changed.add((there == null ? page.get(i).asDeletion() : there).from(origin));
            }
          }
          Present.pages(changed.stream(), rows -> append(table, rows));
        });
    keys.clear();
  }

  /**
   * Leaves among the keys, and returns, the written rows that a deletion may have reached
   * afterwards.
   */
  private Map<RowId, Row> removeWritten(Map<RowId, Row> keys) {
    Set<RowId> own = new HashSet<>();
    Map<RowId, Row> exposed = new HashMap<>();
    written.pages.forEach(
        page -> {
          String table = tables.nameOf(page.schema().name());
          List<RowId> ids = ids(page);
          Rows links = reached.contains(table) ? written.links(table, page) : null;
          for (int i = 0; i < ids.size(); i++) {
            RowId id = ids.get(i);
            if (keys.containsKey(id)) {
              own.add(id);
              if (links == null || page.isDeletion(i) || turn.kept(Logged.HERE).has(id)) {
                exposed.remove(id);
              } else {
                exposed.put(id, links.get(i).detach());
              }
            }
          }
        });
    own.stream().filter(id -> !exposed.containsKey(id)).forEach(keys::remove);
    return exposed;
  }

  /** What a deletion from above has caused is left to the parent's {@link Cascades}. */
  private void append(String table, Rows rows) {
    IntPredicate caused =
        i ->
            from != Written.From.CHILD
                && (rows.isDeletion(i)
                    ? reached.contains(table)
                    : cascaded.contains(table) && !Stamp.isInsert(Entry.stamp(rows.get(i))));
    if (from != Written.From.SNAPSHOT) {
      LogWriter.append(site, turn, table, rows.filter(caused.negate()));
    }
    Rows reported = rows.filter(caused);
    if (!reported.isEmpty()) {
      turn.append(
          Logged.HERE,
          Logged.PARENT,
          Entry.of(table, site.globalName(), Entry.CASCADED, reported).shifted(site.store.skew()));
    }
  }
}
