package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Rows;
import dev.driftless.core.StateView;
import dev.driftless.core.WriterSession;
import dev.driftless.jdbc.JdbcWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Applies parcels, each in one turn with its position and its entries in the log. Thread-safe. */
record Intake(Site site, LocalChanges local) {
  private static final int TRIES = 20;

  void fromChild(NodeInfo child, Parcel parcel) {
    apply(
        parcel,
        (turn, writes) -> {
          Link link = turn.link(child.name());
          requirePosition(link.received, parcel);
          link.received = parcel.cursor().id();
          judge(child, parcel, turn, writes, false);
          reportKept(turn);
        });
  }

  private void reportKept(Turn turn) {
    if (turn.newlyKept() > 0) {
      site.notice(turn.newlyKept() + " changes could not be applied, and are among kept()");
    }
  }

  private void judge(NodeInfo child, Parcel parcel, Turn turn, TableWrites writes, boolean again) {
    Judge judge = new Judge(site, turn, child, writes, again);
    parcel.forEachUnpacked(judge::take);
    writes.settle(Written.From.CHILD);
    judge.corrections.send();
  }

  void fromParent(Parcel parcel) {
    boolean snapshot = parcel.isSnapshot();
    long position = parcel.cursor().id();
    int sent = parcel.count();
    if (snapshot && !site.settings.blind()) {
      site.forgetTables();
      LeftOvers.addTo(parcel, site);
    }
    apply(
        parcel,
        (turn, writes) -> {
          requirePosition(turn.head.pulled, parcel);
          boolean relays =
              !snapshot && !site.registry.children(turn.tx, site.globalName()).isEmpty();
          int[] taken = {0};
          Consumer<Entry> take =
              arrived -> {
                Entry entry = withoutOwn(turn, arrived);
                if (taken[0]++ >= sent && turn.head.pulled == 0) {
                  recordRemoved(turn, entry);
                }
                writes.write(entry);
                if (relays && entry.count() > 0) {
                  turn.append(Logged.PARENT, Logged.ALL, entry);
                }
              };
          if (site.settings.blind()) {
            parcel.forEach(take);
          } else {
            parcel.forEachUnpacked(take);
          }
          turn.head.pulled = position;
          writes.settle(snapshot ? Written.From.SNAPSHOT : Written.From.PARENT);
          reportKept(turn);
          if (snapshot) {
            turn.head.needsReload = false;
            turn.reset();
          }
        });
  }

  /**
   * Leaves out the rows of which this branch has a change that the parent has yet to judge. If that
   * loses, the parent sends the row again.
   */
  private Entry withoutOwn(Turn turn, Entry entry) {
    Tables tables = site.tables();
    if (tables.shared(entry.table()).flow() == Flow.UP) {
      throw new StartOver("Table " + entry.table() + " no longer flows down");
    }
    if (entry.count() == 0
        || !turn.head.hasOthersAfter(entry.table(), Logged.PARENT, entry.base())) {
      return entry;
    }
    Rows rows = entry.rows();
    List<RowId> ids = tables.ids(entry.table(), rows);
    Map<RowId, Versions.Version> versions = site.versions.find(turn, tables, ids);
    return entry.with(
        rows.filter(
            i -> {
              Versions.Version own = versions.get(ids.get(i));
              if (own == null || own.source().equals(Logged.PARENT) || own.id() <= entry.base()) {
                return true;
              }
              // Rows that refer to the parent's would otherwise come to belong to ours.
              if (own.live()
                  && own.insert().id() > entry.base()
                  && !rows.isDeletion(i)
                  && Stamp.isInsert(Entry.stamp(rows.get(i)))) {
                throw new StartOver("A key has been inserted both here and at the parent");
              }
              return false;
            }));
  }

  /** Rows that a node had before it joined are nowhere else. */
  private void recordRemoved(Turn turn, Entry deletions) {
    Losers.record(
        turn,
        Present.find(site, turn, deletions.table(), deletions.rows()).values().stream()
            .map(
                row ->
                    new Loser(
                        new Write(row, site.globalName(), Instant.EPOCH),
                        "The parent had no such row for this node when it joined",
                        Instant.ofEpochMilli(turn.now)))
            .toList());
  }

  /**
   * Writes the changes that the database has rejected again, and judges those of the children anew.
   */
  void replay() {
    replay(
        Logged.HERE,
        (parcel, turn, writes) -> {
          parcel.forEach(writes::write);
          writes.settle(site.settings.root() ? Written.From.CHILD : Written.From.PARENT);
        });
    site.children()
        .forEach(
            child ->
                replay(
                    child.name(),
                    (parcel, turn, writes) -> judge(child, parcel, turn, writes, true)));
  }

  private interface Replay {
    void run(Parcel parcel, Turn turn, TableWrites writes);
  }

  private void replay(String source, Replay replay) {
    if (new Kept(site.store.view, source).isEmpty()) {
      return;
    }
    site.forgetTables();
    List<String> order = List.copyOf(site.tables().plan.tables().keySet());
    try (Parcel keys = kept(site.store.view, source, order)) {
      apply(
          keys,
          (turn, writes) -> {
            // Read again in the turn, since a later change may have taken the place of one.

            try (Parcel parcel = kept(turn.state, source, order)) {
              replay.run(parcel, turn, writes);
            }
          });
    }
  }

  /** Parents first, with neighbors that have one table, origin and base in one entry. */
  private static Parcel kept(StateView state, String source, List<String> order) {
    Parcel parcel = new Parcel(0, Encoding.ANY_SIZE);
    Kept kept = new Kept(state, source);
    List<String> tables =
        kept.all()
            .map(change -> change.entry().table())
            .distinct()
            .filter(order::contains)
            .sorted(Comparator.comparing(order::indexOf))
            .toList();
    for (String table : tables) {
      Map<List<Object>, Pager> pagers = new LinkedHashMap<>();
      kept.all()
          .filter(change -> change.entry().table().equals(table))
          .forEach(
              change -> {
                Entry entry = change.entry();
                Pager pager =
                    pagers.computeIfAbsent(
                        List.of(
                            entry.origin(),
                            entry.base(),
                            entry.shift(),
                            entry.triggers(),
                            change.row().schema()),
                        group ->
                            new Pager(
                                change.row().schema(),
                                PageSize.DEFAULT,
                                page -> parcel.add(entry.with(page))));
                pager.page().add(change.row());
                pager.rowAdded();
              });
      pagers.values().forEach(Pager::flush);
    }
    return parcel;
  }

  private static void requirePosition(long stored, Parcel parcel) {
    if (stored != parcel.after) {
      throw new StartOver("Another host has applied these changes");
    }
  }

  /**
   * Tries without locks first. If the application is found to have changed the same rows meanwhile,
   * they are locked.
   */
  private void apply(Parcel parcel, BiConsumer<Turn, TableWrites> work) {
    for (int tries = 1; ; tries++) {
      boolean careful = tries > 1;
      try (WriterSession session = JdbcWriter.into(site.settings.db()).open()) {
        local.write(
            parcel.tables::contains,
            (turn, queues) -> {
              try (TableWrites writes = new TableWrites(site, turn, session, queues)) {
                writes.begin(parcel, careful);
                work.accept(turn, writes);
              }
            });
        session.finish(site::notice);
        return;
      } catch (Overlap e) {
        if (tries == TRIES) {
          throw new PassingFault(String.valueOf(e.getMessage()), e);
        }
      }
    }
  }
}
