package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a parent has of each row of a child's entry, and whether the child knew of it. Rows go by
 * their place in the entry. For one turn.
 */
final class Precedents {
  private final Judge judge;
  private final Site site;
  private final Head head;
  private final Link link;
  private final Entry entry;
  private final List<RowId> ids;
  private final boolean goesDown;
  private final Map<RowId, Versions.Version> versions = new HashMap<>();
  private final Map<RowId, Row> present;

  /** Looks up no more than the rows' fate can depend on. */
  Precedents(Judge judge, Entry entry, List<RowId> ids) {
    this.judge = judge;
    this.site = judge.site;
    this.head = judge.turn.head;
    this.link = judge.link;
    this.entry = entry;
    this.ids = ids;
    this.goesDown = judge.tables.plan.goesDown(entry.table());
    Turn turn = judge.turn;
    boolean filtered = site.filter(entry.table(), judge.child).isPresent();
    boolean contested =
        judge.isContested(entry)
            || site.settings.blind()
            || (!goesDown && head.hasOthersAfter(entry.table(), link.child, 0));
    if (contested) {
      versions.putAll(site.versions.find(turn, judge.tables, ids));
      versions.putAll(
          site.versions.read(
              turn.tx,
              places()
                  .filter(i -> base(i) < link.corrected)
                  .mapToObj(i -> ids.get(i).correctedFor(link.child))
                  .toList()));
    }
    this.present =
        Present.find(
            site,
            turn,
            entry.table(),
            entry
                .rows()
                .filter(
                    i ->
                        filtered
                            || isInsert(i)
                            || isUntimed(i)
                            || isConcurrent(i)
                            || mayBeForgotten(i)));
    if (contested) {
      Versions.Version deletion = unlogged(head.forgotten, false);
      places()
          .filter(i -> mayBeForgotten(i) && !present.containsKey(ids.get(i)))
          .forEach(i -> versions.put(ids.get(i), deletion));
    } else {
      versions.putAll(
          site.versions.find(
              turn,
              judge.tables,
              places()
                  .filter(i -> isInsert(i) || isUntimed(i))
                  .mapToObj(ids::get)
                  .filter(present::containsKey)
                  .toList()));
    }
    Versions.Version reset = unlogged(head.resetAt, true);
    places().filter(this::mayUndoReset).forEach(i -> versions.put(ids.get(i), reset));
  }

  /** Stands for a write of which the log tells only that it was no later than an id. */
  private Versions.Version unlogged(long id, boolean live) {
    return new Versions.Version(
        id, Logged.HERE, site.globalName(), Turn.millis(id), live, Versions.Insert.UNKNOWN);
  }

  /**
   * Whether the child only repeats its row, which may have changed here unseen, as by a new
   * column's default.
   */
  private boolean mayUndoReset(int i) {
    Versions.Version version = version(i);
    return isUntimed(i)
        && !isInsert(i)
        && base(i) < head.resetAt
        && present.containsKey(ids.get(i))
        && (version == null || version.id() < head.resetAt);
  }

  private IntStream places() {
    return IntStream.range(0, ids.size());
  }

  private long stamp(int i) {
    return Entry.stamp(entry.rows().get(i));
  }

  /**
   * Whether the row, if it is absent, was deleted so long ago that only a bound of the time is
   * left.
   */
  private boolean mayBeForgotten(int i) {
    return base(i) < head.forgotten
        && head.forgotten > 0
        && goesDown
        && !site.settings.blind()
        && version(i) == null
        && !isInsert(i)
        && !isUntimed(i);
  }

  /** The row's last write here. */
  Versions.@Nullable Version version(int i) {
    return versions.get(ids.get(i));
  }

  boolean exists(int i) {
    Versions.Version version = version(i);
    // A snapshot changes the tables without a word in the log.
    if (version != null && (version.id() > head.resetAt || site.settings.blind() || !goesDown)) {
      return version.live();
    }
    return present.containsKey(ids.get(i));
  }

  /** The row that is here, if it has been looked up. A blind node may have purged it. */
  @Nullable Row there(int i) {
    return exists(i) ? present.get(ids.get(i)) : null;
  }

  /** A change after a kept one knows no more than that did. */
  long base(int i) {
    Kept.Mark mark = judge.kept.mark(ids.get(i));
    return mark == null ? entry.base() : Math.min(mark.base(), entry.base());
  }

  boolean isInsert(int i) {
    return Stamp.isInsert(stamp(i))
        || judge.kept.isInsert(ids.get(i))
        || (!goesDown && (isUntimed(i) || isSiblings(i)));
  }

  /**
   * Whether another child made the row. If it does not flow down, this one's row of that key is a
   * different one.
   */
  private boolean isSiblings(int i) {
    Versions.Version version = version(i);
    return version != null
        && version.live()
        && !Set.of(Logged.HERE, link.child).contains(version.insert().source());
  }

  private boolean isUntimed(int i) {
    return Stamp.millis(stamp(i)) == 0;
  }

  /** Whether the child sends a row without knowing if it has changed, and it is the same here. */
  boolean isRepeated(int i) {
    Row there = there(i);
    Row row = entry.rows().get(i);
    if (there == null || !(isUntimed(i) || judge.isUninformed(base(i)))) {
      return false;
    }
    // A column that the child has added first gets its values from above, once it is here too.
    return (!isLastWriter(i) && judge.tables.isSame(entry.table(), row, there))
        || (isUntimed(i) && goesDown && judge.tables.isWider(entry.table(), row, there));
  }

  private boolean isLastWriter(int i) {
    Versions.Version version = version(i);
    return version != null && link.sent(version.source(), version.id());
  }

  /** Whether the row's last write is one that the child had not applied when it made its own. */
  boolean isConcurrent(int i) {
    Versions.Version version = version(i);
    if (version == null || isLastWriter(i)) {
      return false;
    }
    Versions.Version correction =
        base(i) < link.corrected ? versions.get(ids.get(i).correctedFor(link.child)) : null;
    return version.id() > base(i) || (correction != null && correction.id() > base(i));
  }

  /**
   * Whether it is an insert, and not that of the row that is here, which the child may send twice.
   */
  boolean isIndependent(int i) {
    Versions.Version version = version(i);
    boolean own =
        version != null
            && version.insert().source().equals(link.child)
            && ((version.live() && version.insert().id() > link.restoredAt)
                || (!isUntimed(i) && version.insert().stamp() == stamp(i)));
    return isInsert(i) && !own;
  }

  /**
   * Whether the child has had the row that is here, so that its insert follows its own deletion of
   * it.
   */
  boolean knew(int i) {
    Versions.Version version = version(i);
    return !judge.isPartial(entry.table())
        && !judge.isUninformed(base(i))
        && (version == null || version.insert().id() <= base(i));
  }

  /**
   * Whether the row here may be the child's own, back from a snapshot after this node was restored.
   * The parent can tell.
   */
  boolean isForParent(int i) {
    return version(i) == null
        && !site.settings.root()
        && base(i) != Entry.JOINING
        && base(i) < Math.min(link.lostAt, head.resetAt);
  }
}
