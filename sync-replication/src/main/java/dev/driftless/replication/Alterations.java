package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.Origin;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Deals with written rows that a trigger of another table has altered, as by adding to a total. If
 * their writer has that trigger too, they came with its effect, and are written again. If not, the
 * effect is this node's own change. For one turn.
 */
record Alterations(Site site, Tables tables, Turn turn, Written written) {
  void mend(Written.From from, BiConsumer<String, Rows> rewrite) {
    List<String> firing = written.tables.stream().filter(tables::hasTriggers).toList();
    Set<RowId> later = new HashSet<>();
    // Backwards, so that parents are mended after the rows whose triggers alter them.
    for (int page = written.pages.count() - 1; page >= 0 && !firing.isEmpty(); page--) {
      Rows rows = written.pages.get(page);
      String table = tables.nameOf(rows.schema().name());
      List<String> others = firing.stream().filter(other -> !other.equals(table)).toList();
      boolean snapshot = from == Written.From.SNAPSHOT;
      boolean twice = snapshot || others.stream().noneMatch(written.unlike::contains);
      // What a trigger does to its own table would go back and forth between the nodes.
      if (others.isEmpty() || (!twice && (tables.hasTriggers(table) || !site.follows(table)))) {
        continue;
      }
      Map<Integer, Row> altered = find(table, rows, id -> snapshot || later.add(id));
      if (!twice) {
        Present.pages(
            altered.entrySet().stream()
                .map(each -> atTimeOf(rows.get(each.getKey()), each.getValue())),
            own -> LogWriter.append(site, turn, table, own));
      } else if (!altered.isEmpty()) {
        rewrite.accept(table, rows.filter(altered::containsKey));
      }
      turn.progress();
    }
  }

  /** The table's rows that differ from these, by their places. */
  private Map<Integer, Row> find(String table, Rows rows, Predicate<RowId> isLast) {
    List<RowId> ids = tables.ids(table, rows);
    Map<RowId, Row> present = Present.inTable(tables, turn.tx, table, rows);
    Map<Integer, Row> altered = new HashMap<>();
    for (int i = ids.size() - 1; i >= 0; i--) {
      Row there = present.get(ids.get(i));
      if (isLast.test(ids.get(i))
          && there != null
          && !rows.isDeletion(i)
          && !turn.kept(Logged.HERE).has(ids.get(i))
          && !tables.isSame(table, rows.get(i), there)) {
        altered.put(i, there);
      }
    }
    return altered;
  }

  /** An altered row keeps its time, so that its writer's next change still wins. */
  private Row atTimeOf(Row sent, Row altered) {
    long millis = Math.max(1, Stamp.millis(Entry.stamp(sent)) - site.store.skew());
    return altered.from(new Origin("", Stamp.of(millis, false)));
  }
}
