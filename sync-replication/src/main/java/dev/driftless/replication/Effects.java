package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.cdc.internal.queue.OwnWrites;
import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.Origin;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.internal.Names;
import dev.driftless.core.internal.RowKeys;
import dev.driftless.core.internal.Spill;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.internal.write.KeyedTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a node's own triggers and foreign keys do while a turn writes the changes of others. For one
 * turn; whoever makes it closes it.
 */
final class Effects implements AutoCloseable {
  /** So many keys are compared in memory at once. */
  private static final int KEYS_AT_ONCE = 200_000;

  /** Whose changes the turn writes. */
  enum Of {
    CHILD,
    PARENT,
    /** The parent's tables, in which every trigger has had its effect. */
    SNAPSHOT
  }

  private final Site site;
  private final Tables tables;
  private final Turn turn;
  private final @Nullable OwnWrites queues;
  private final Set<String> touched = new HashSet<>();
  private final Set<String> deletedFrom = new HashSet<>();

  /** The tables whose rows were written under other triggers than they have here. */
  private final Set<String> unlike = new HashSet<>();

  /** Whole rows if a trigger may alter them, and else their keys. */
  private final Spill written = new Spill();

  private final boolean hasTriggers;

  Effects(Site site, Turn turn, @Nullable OwnWrites queues) {
    this.site = site;
    this.tables = site.tables();
    this.turn = turn;
    this.queues = queues;
    this.hasTriggers =
        !site.settings.blind()
            && tables.plan.tables().keySet().stream().anyMatch(this::hasTriggers);
  }

  private boolean hasTriggers(String table) {
    return !tables.triggers(table).isEmpty();
  }

  /** Hears of an entry that has been written as these rows. */
  void note(Entry entry, Rows rows) {
    touched.add(entry.table());
    if (rows.deletionCount() > 0) {
      deletedFrom.add(entry.table());
    }
    if (hasTriggers) {
      written.add(rows);
      if (entry.triggers() != tables.triggers(entry.table()).hashCode()) {
        unlike.add(entry.table());
      }
    } else if (queues != null && tables.plan.goesUp(entry.table())) {
      int[] key = rows.schema().keyPositions();
      written.add(rows.project(rows.schema().select(key), key));
    }
  }

  /**
   * Deals with written rows that a trigger of another table has altered, as by adding to a total.
   * If their writer has that trigger too, they came with its effect, and are written again. If not,
   * the effect is this node's own change.
   */
  void mend(Of cause, BiConsumer<String, Rows> rewrite) {
    List<String> firing = touched.stream().filter(this::hasTriggers).toList();
    Set<RowId> later = new HashSet<>();
    // Backwards, so that parents are mended after the rows whose triggers alter them.
    for (int page = written.count() - 1; page >= 0 && !firing.isEmpty(); page--) {
      Rows rows = written.get(page);
      String table = tables.nameOf(rows.schema().name());
      List<String> others = firing.stream().filter(other -> !other.equals(table)).toList();
      boolean twice = cause == Of.SNAPSHOT || others.stream().noneMatch(unlike::contains);
      // What a trigger does to its own table would go back and forth between the nodes.
      if (others.isEmpty() || (!twice && (hasTriggers(table) || !isFollowed(table)))) {
        continue;
      }
      List<RowId> ids = ids(rows);
      Map<RowId, Row> present = Present.inTable(tables, turn.tx, table, rows);
      BitSet altered = new BitSet();
      for (int i = ids.size() - 1; i >= 0; i--) {
        Row there = present.get(ids.get(i));
        altered.set(
            i,
            (cause == Of.SNAPSHOT || later.add(ids.get(i)))
                && there != null
                && !rows.isDeletion(i)
                && !turn.kept(Logged.HERE).has(ids.get(i))
                && !tables.isSame(table, rows.get(i), there));
      }
      if (!twice) {
        // They keep their time, so that their writer's next change still wins.
        Present.pages(
            altered.stream()
                .mapToObj(
                    i ->
                        requireNonNull(present.get(ids.get(i)))
                            .from(
                                new Origin(
                                    "",
                                    Stamp.of(
                                        Math.max(
                                            1,
                                            Stamp.millis(Entry.stamp(rows.get(i)))
                                                - site.store.skew()),
                                        false)))),
            own -> LogWriter.append(site, turn, table, own));
      } else if (!altered.isEmpty()) {
        rewrite.accept(table, rows.filter(altered::get));
      }
    }
  }

  private boolean isFollowed(String table) {
    return site.settings.root() ? tables.plan.goesDown(table) : tables.plan.goesUp(table);
  }

  /**
   * Takes the turn's writes out of the queues, and logs what they have done to other rows.
   *
   * @throws Overlap if the application has changed one of all those rows too
   */
  void log(Of cause) {
    OwnWrites own = queues;
    if (own == null || touched.isEmpty()) {
      return;
    }
    List<QueueTable> filled = own.waiting(turn.tx);
    Set<String> cascaded = cascaded();
    boolean triggers =
        touched.stream().anyMatch(this::hasTriggers)
            || filled.stream().anyMatch(queue -> !touched.contains(nameOf(queue)));
    try (Spill queued = new Spill()) {
      filled.stream()
          .filter(
              queue ->
                  cascaded.contains(nameOf(queue))
                      || (cause != Of.SNAPSHOT
                          && (triggers || !queue.source().info().foreignKeys().isEmpty())))
          .forEach(queue -> own.keys(turn.tx, queue, queued::add));
      own.discard(turn.state, filled);
      Set<RowId> waiting = requireNoOverlap(own, cascaded);
      Set<String> forParent = cause == Of.CHILD ? Set.of() : cascaded;
      Map<RowId, Row> others = new LinkedHashMap<>();
      queued.forEach(
          keys -> {
            List<RowId> ids = ids(keys);
            IntStream.range(0, ids.size())
                .filter(i -> !waiting.contains(ids.get(i)))
                .forEach(i -> others.put(ids.get(i), keys.get(i)));
            if (others.size() >= KEYS_AT_ONCE) {
              logOthers(others, forParent);
            }
          });
      logOthers(others, forParent);
    }
  }

  private String nameOf(QueueTable queue) {
    return tables.nameOf(queue.table().name());
  }

  /** The tables that the turn's deletions may have reached through foreign keys. */
  private Set<String> cascaded() {
    Set<String> reached = new HashSet<>();
    Set<String> all = tables.plan.tables().keySet();
    Predicate<ForeignKey> fires =
        key ->
            key.cascades()
                && Names.match(all, key.parent().name(), "replicated table")
                    .map(parent -> deletedFrom.contains(parent) || reached.contains(parent))
                    .orElse(true);
    for (boolean more = !deletedFrom.isEmpty(); more; ) {
      more =
          reached.addAll(
              all.stream()
                  .filter(
                      table ->
                          tables.get(table).relation().info().foreignKeys().stream()
                              .anyMatch(fires))
                  .toList());
    }
    return reached;
  }

  /** Returns the rows whose changes by the application wait in the queues. */
  private Set<RowId> requireNoOverlap(OwnWrites own, Set<String> cascaded) {
    Set<RowId> waiting = new HashSet<>();
    for (QueueTable queue : own.waiting(turn.tx)) {
      own.keys(
          turn.tx,
          queue,
          keys -> {
            waiting.addAll(ids(keys));
            if (cascaded.contains(nameOf(queue)) && hasCascadedTo(nameOf(queue), keys)) {
              throw new Overlap();
            }
          });
    }
    if (!waiting.isEmpty()) {
      written.forEach(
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
    KeyedTable here = tables.get(table);
    int[] referring =
        here.relation().info().foreignKeys().stream()
            .filter(ForeignKey::cascades)
            .flatMap(key -> key.columns().stream())
            .mapToInt(here.schema()::indexOf)
            .toArray();
    Map<RowId, Row> inside = Present.inTable(tables, turn.tx, table, keys);
    return site
        .store
        .database
        .read(tx -> Present.inTable(tables, tx, table, keys))
        .entrySet()
        .stream()
        .anyMatch(
            outside -> {
              Row row = inside.get(outside.getKey());
              return row == null
                  || !Arrays.equals(
                      RowKeys.of(row, referring), RowKeys.of(outside.getValue(), referring));
            });
  }

  private List<RowId> ids(Rows rows) {
    turn.progress();
    return tables.ids(tables.nameOf(rows.schema().name()), rows);
  }

  /**
   * Logs those of the rows that this turn has not written itself.
   *
   * @param forParent the tables whose rows are left to the parent's {@link Cascades}
   */
  private void logOthers(Map<RowId, Row> keys, Set<String> forParent) {
    if (keys.isEmpty()) {
      return;
    }
    written.forEach(page -> ids(page).forEach(keys::remove));
    Present.pages(
        keys.values().stream(),
        page -> {
          String table = tables.nameOf(page.schema().name());
          List<RowId> ids = ids(page);
          Map<RowId, Row> present = Present.inTable(tables, turn.tx, table, page);
          Present.pages(
              IntStream.range(0, ids.size())
                  .mapToObj(
                      i ->
                          present
                              .getOrDefault(ids.get(i), page.get(i).asDeletion())
                              .from(requireNonNull(page.origin(i)))),
              changed -> append(table, changed, forParent.contains(table)));
        });
    keys.clear();
  }

  private void append(String table, Rows rows, boolean forParent) {
    IntPredicate cascaded =
        i -> forParent && (rows.isDeletion(i) || !Stamp.isInsert(Entry.stamp(rows.get(i))));
    LogWriter.append(site, turn, table, rows.filter(cascaded.negate()));
    Rows reported = rows.filter(cascaded);
    if (!reported.isEmpty()) {
      turn.append(
          Logged.HERE,
          Logged.PARENT,
          Entry.of(table, site.globalName(), Entry.CASCADED, reported).shifted(site.store.skew()));
    }
  }

  @Override
  public void close() {
    written.close();
  }
}
