package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.SyncException;
import java.util.List;

/** Decides what becomes of each entry that a child has sent. For one turn. */
final class Judge {
  final Site site;
  final Tables tables;
  final Turn turn;
  final NodeInfo child;
  final Link link;
  final Kept kept;
  final TableWrites writes;
  final Corrections corrections;

  /** Whether the entries are kept changes, which the child may have lost since. */
  final boolean replaying;

  private final Cascades cascades;

  Judge(Site site, Turn turn, NodeInfo child, TableWrites writes, boolean replaying) {
    this.site = site;
    this.tables = site.tables();
    this.turn = turn;
    this.child = child;
    this.link = turn.link(child.name());
    this.kept = turn.kept(child.name());
    this.writes = writes;
    this.replaying = replaying;
    this.corrections = new Corrections(site, turn, child.name());
    this.cascades = new Cascades(site, turn, link, writes, corrections);
  }

  void take(Entry entry) {
    requireSound(entry);
    if (entry.count() == 0) {
      return;
    }
    if (entry.base() == Entry.CASCADED) {
      if (tables.plan.goesUp(entry.table())) {
        take(cascades.take(entry));
      }
    } else if (!tables.plan.goesUp(entry.table())) {
      refuse(entry);
    } else if (isContested(entry)
        || isPartial(entry.table())
        || entry.rows().stream().anyMatch(row -> Stamp.millis(Entry.stamp(row)) == 0)) {
      new Hearing(this, entry).hold();
    } else {
      accept(entry, entry.base());
    }
    kept.store(turn.state);
  }

  private void refuse(Entry entry) {
    List<RowId> ids = tables.ids(entry.table(), entry.rows());
    for (int i = 0; i < ids.size(); i++) {
      kept.put(
          ids.get(i),
          new Kept.Change(
              entry.with(entry.rows().get(i)),
              KeptChange.Cause.REFUSED,
              "Table " + entry.table() + " does not flow up"),
          false);
    }
  }

  /** What is logged here goes on to others, and must not stop them. */
  private void requireSound(Entry entry) {
    if (entry.count() != entry.rows().count()
        || entry.origin().length() > NodeInfo.LONGEST_NAME
        || !(entry.origin() + ".").startsWith(child.globalName() + ".")) {
      throw new SyncException(
          "An entry of "
              + child.globalName()
              + " has a wrong count of rows, or is not of its branch");
    }
    if (tables.plan.goesUp(entry.table())) {
      tables.shared(entry.table()).schema().key().forEach(entry.rows().schema()::indexOf);
    }
  }

  /** Whether the child may not have known of the last write of some row. */
  boolean isContested(Entry entry) {
    return !kept.isEmpty()
        || isUninformed(entry.base())
        || entry.base() < link.corrected
        || turn.head.hasOthersAfter(entry.table(), link.child, entry.base());
  }

  /** Whether this node has rows that the child has never been sent. */
  boolean isPartial(String table) {
    return !tables.plan.goesDown(table) || site.filter(table, child).isPresent();
  }

  boolean isUninformed(long base) {
    return base <= Entry.UNINFORMED || base < turn.head.resetAt || base <= link.restoredAt;
  }

  /**
   * Writes and logs rows. The log tells this node's parent what they were written in knowledge of.
   */
  void accept(Entry entry, long base) {
    if (entry.count() > 0) {
      writes.write(entry);
      turn.append(
          link.child,
          Logged.ALL,
          entry.based(
              base < turn.head.resetAt ? Math.min(base, Entry.UNINFORMED) : turn.head.pulled));
    }
  }
}
