package dev.driftless.replication;

import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Weighs what a child's foreign keys have done to rows after a deletion from above. That deletion
 * may only have meant that a row has left the child's filter or got another key, so the cascade
 * never changes a row that stands here. For one turn.
 */
final class Cascades {
  private final Site site;
  private final Turn turn;
  private final Link link;
  private final TableWrites writes;
  private final Corrections corrections;

  /** The last id of the log before this turn. */
  private final long before;

  Cascades(Site site, Turn turn, Link link, TableWrites writes, Corrections corrections) {
    this.site = site;
    this.turn = turn;
    this.link = link;
    this.writes = writes;
    this.corrections = corrections;
    this.before = turn.head.last;
  }

  /** Returns the rows that only the child had, which are to be judged like any change. */
  Entry take(Entry entry) {
    Tables tables = site.tables();
    String table = entry.table();
    Rows rows = entry.rows();
    List<RowId> ids = tables.ids(table, rows);
    Map<RowId, Versions.Version> versions = site.versions.find(turn, tables, ids);
    Set<RowId> standing =
        site.settings.blind() ? Set.of() : Present.inTable(tables, turn.tx, table, rows).keySet();
    Kept kept = turn.kept(link.child);
    Map<RowId, Versions.Version> disowned = new HashMap<>();
    BitSet orphans = new BitSet();
    BitSet onward = new BitSet();
    for (int i = 0; i < ids.size(); i++) {
      RowId id = ids.get(i);
      if (kept.has(id)) {
        continue;
      }
      Versions.Version version = versions.get(id);
      orphans.set(i, version != null && isOrphan(id, version, standing.contains(id)));
      boolean stands = standing.contains(id) && !orphans.get(i);
      onward.set(i, !stands);
      if (stands) {
        corrections.add(table, id, rows.get(i));
      }
      // A row that the child makes with this key is another one.
      if (rows.isDeletion(i)
          && !tables.plan.goesDown(table)
          && version != null
          && version.insert().source().equals(link.child)) {
        disowned.put(
            id,
            new Versions.Version(
                version.id(),
                version.source(),
                version.origin(),
                version.millis(),
                stands,
                Versions.Insert.UNKNOWN));
      }
    }
    site.versions.put(turn.tx, disowned);
    recordLosers(
        table,
        IntStream.range(0, ids.size())
            .filter(
                i ->
                    rows.isDeletion(i)
                        && (kept.isInsert(ids.get(i)) || (site.settings.root() && orphans.get(i))))
            .mapToObj(ids::get)
            .toList(),
        versions);
    Entry followed = entry.with(rows.filter(orphans::get));
    writes.write(followed);
    if (site.settings.root() && followed.count() > 0) {
      turn.append(Logged.HERE, Logged.ALL, followed.based(turn.head.pulled));
    } else if (!site.settings.root() && !onward.isEmpty()) {
      turn.append(link.child, Logged.PARENT, entry.with(rows.filter(onward::get)));
    }
    return entry.with(rows.filter(i -> kept.isInsert(ids.get(i)))).based(Entry.UNINFORMED);
  }

  /**
   * Whether the child's last write of a row has not got into the table, as when it came after the
   * deletion. One of this turn is rejected only at its end.
   */
  private boolean isOrphan(RowId id, Versions.Version version, boolean inTable) {
    return !site.settings.blind()
        && version.live()
        && link.sent(version.source(), version.id())
        && (turn.kept(Logged.HERE).has(id) || (!inTable && version.id() > before));
  }

  private void recordLosers(String table, List<RowId> ids, Map<RowId, Versions.Version> versions) {
    Map<RowId, Row> logged = Present.inLog(site, turn, table, ids);
    List<Loser> losers = new ArrayList<>();
    for (RowId id : ids) {
      Versions.Version version = versions.get(id);
      Row row = logged.get(id);
      turn.kept(link.child)
          .change(id)
          .or(() -> turn.kept(Logged.HERE).change(id))
          .map(change -> change.entry().write(change.row(), turn.now))
          .or(
              () ->
                  row == null || version == null
                      ? Optional.empty()
                      : Optional.of(version.write(row)))
          .ifPresent(
              write ->
                  losers.add(
                      new Loser(
                          write,
                          "The row that it refers to was deleted",
                          Instant.ofEpochMilli(turn.now))));
    }
    Losers.record(turn, losers);
  }
}
