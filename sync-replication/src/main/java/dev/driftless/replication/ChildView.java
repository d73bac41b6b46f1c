package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.SyncException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What one child gets of this node's rows, for one request. */
final class ChildView {
  private final Site site;
  private final NodeInfo child;
  private final Link link;
  private final Kept kept;

  ChildView(Site site, NodeInfo child, Link link, Kept kept) {
    this.site = site;
    this.child = child;
    this.link = link;
    this.kept = kept;
  }

  /** An entry of the log. A row that may have left the child's filter becomes a deletion. */
  List<Entry> ofChanges(Entry logged) {
    Entry entry = withoutKept(withoutBeaten(logged)).based(link.received);
    Entry seen =
        site.filter(entry.table(), child)
            .map(
                filter -> {
                  Rows.Builder rows = new Rows.Builder(entry.rows().schema(), 256);
                  for (Row row : entry.rows()) {
                    if (row.isDeletion() || passes(filter, row)) {
                      rows.add(row);
                    } else if (!Stamp.isInsert(Entry.stamp(row))
                        || logged.cursor().id() <= link.snapshotEnd) {
                      rows.add(Present.deletion(row));
                    }
                  }
                  return entry.with(rows.build());
                })
            .orElse(entry);
    return seen.count() == 0 ? List.of() : List.of(seen);
  }

  /** A page of a snapshot. */
  Entry ofSnapshot(Entry page) {
    Entry entry = withoutKept(page).based(link.received);
    return site.filter(entry.table(), child)
        .map(filter -> entry.with(entry.rows().filter(i -> passes(filter, entry.rows().get(i)))))
        .orElse(entry);
  }

  private boolean passes(Predicate<Row> filter, Row row) {
    try {
      return HostFailure.guard("row filter", () -> filter.test(row));
    } catch (HostFailure e) {
      throw new SyncException(
          "It is not known whether "
              + row
              + " is for "
              + child.globalName()
              + ". "
              + e.getMessage(),
          e);
    }
  }

  private Entry withoutBeaten(Entry entry) {
    if (entry.cursor().id() >= link.overtook) {
      return entry;
    }
    List<RowId> ids = site.tables().ids(entry.table(), entry.rows());
    Map<RowId, Versions.Version> versions =
        site.store.database.read(tx -> site.versions.read(tx, ids));
    return entry.with(
        entry
            .rows()
            .filter(
                i -> {
                  Versions.Version last = versions.get(ids.get(i));
                  return last == null
                      || last.id() < entry.cursor().id()
                      || !link.sent(last.source(), last.id());
                }));
  }

  private Entry withoutKept(Entry entry) {
    if (kept.isEmpty()) {
      return entry;
    }
    List<RowId> ids = site.tables().ids(entry.table(), entry.rows());
    BitSet dependent = site.tables().referring(entry.table(), entry.rows(), kept::isInsert);
    return entry.with(entry.rows().filter(i -> !kept.has(ids.get(i)) && !dependent.get(i)));
  }
}
