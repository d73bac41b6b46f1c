package dev.driftless.replication;

import java.util.List;
import java.util.function.Predicate;

/** What a node does about once a minute. Thread-safe. */
record Upkeep(Site site, Intake intake) {
  /** A purge gives way to other turns after so many entries or rows. */
  private static final int ENTRIES_AT_ONCE = 500;

  private static final int ROWS_AT_ONCE = 50_000;

  void run() {
    // The application may have added triggers or foreign keys.
    site.forgetTables();
    purge();
    intake.replay();
  }

  /**
   * Removes the entries that the parent and all active children have. A child that turns out to
   * lack one reloads.
   */
  void purge() {
    long needed = confirmed(NodeInfo::active);
    boolean more;
    do {
      more =
          site.store.take(
              turn -> {
                site.registry.storeContacts(turn);
                return purge(turn, Math.min(needed, pushed(turn)));
              });
    } while (more);
    // Without its tables, a node cannot tell a forgotten deletion from a row that nobody has
    // changed.
    long known = site.settings.blind() ? confirmed(child -> true) : needed;
    site.store.change(turn -> site.versions.forget(turn, Math.min(known, pushed(turn))));
    intake.local().tidy();
  }

  private long confirmed(Predicate<NodeInfo> counts) {
    return site.children().stream()
        .filter(counts)
        .mapToLong(child -> site.registry.contact(child).sent())
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private long pushed(Turn turn) {
    return site.settings.root() ? turn.head.last : turn.head.pushed;
  }

  private boolean purge(Turn turn, long upTo) {
    long[] rows = {0};
    List<Logged> entries =
        turn.log()
            .upTo(0, upTo, ENTRIES_AT_ONCE)
            .takeWhile(
                logged -> {
                  rows[0] += logged.entry().count();
                  return rows[0] - logged.entry().count() < ROWS_AT_ONCE;
                })
            .toList();
    if (entries.isEmpty()) {
      return false;
    }
    site.versions.catchUp(turn, site.tables(), entries.get(entries.size() - 1).id());
    ChangeLog.remove(turn.state, entries);
    return entries.size() == ENTRIES_AT_ONCE || rows[0] >= ROWS_AT_ONCE;
  }
}
