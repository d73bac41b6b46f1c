package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.Origin;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Takes, keeps or drops each row of a child's entry that cannot be accepted as a whole. */
final class Hearing {
  private final Judge judge;
  private final Site site;
  private final Tables tables;
  private final Turn turn;
  private final Kept kept;
  private final Corrections corrections;
  private final Entry entry;
  private final String table;
  private final Rows rows;
  private final List<RowId> ids;
  private final Optional<Predicate<Row>> filter;
  private final Precedents known;
  private final BitSet taken = new BitSet();

  /** The rows that are new to the rest of the tree. */
  private final BitSet inserted = new BitSet();

  private final List<Loser> losers = new ArrayList<>();
  private final List<Row> merged = new ArrayList<>();
  private boolean overtook;

  Hearing(Judge judge, Entry entry) {
    this.judge = judge;
    this.site = judge.site;
    this.tables = judge.tables;
    this.turn = judge.turn;
    this.kept = judge.kept;
    this.corrections = judge.corrections;
    this.entry = entry;
    this.table = entry.table();
    this.rows = entry.rows();
    this.ids = tables.ids(table, rows);
    this.filter = site.filter(table, judge.child);
    this.known = new Precedents(judge, entry, ids);
  }

  void hold() {
    BitSet dependent =
        kept.isEmpty() ? new BitSet() : tables.referring(table, rows, kept::isInsert);
    for (int i = 0; i < rows.count(); i++) {
      hear(i, dependent.get(i));
    }
    keepDependents();
    acceptTaken();
    Present.pages(
        merged.stream(),
        page -> {
          Entry own =
              Entry.of(table, site.globalName(), turn.head.pulled, page)
                  .writtenUnder(entry.triggers());
          judge.writes.write(own);
          turn.append(Logged.HERE, Logged.ALL, own);
        });
    taken.stream().mapToObj(ids::get).forEach(kept::remove);
    Losers.record(turn, losers);
    if (overtook) {
      site.versions.catchUp(turn, tables, turn.head.last);
      judge.link.overtook = turn.head.last;
    }
  }

  private void acceptTaken() {
    Rows stamped =
        taken.stream().allMatch(i -> inserted.get(i) == Stamp.isInsert(Entry.stamp(rows.get(i))))
            ? rows
            : rows.withOrigins(
                i ->
                    new Origin(
                        "", Stamp.of(Stamp.millis(Entry.stamp(rows.get(i))), inserted.get(i))));
    // Only its parent knows the rows that a blind node's filter has kept from the child.
    boolean unchecked = site.settings.blind() && filter.isPresent();
    judge.accept(
        entry.with(stamped.filter(i -> taken.get(i) && !(unchecked && inserted.get(i)))),
        entry.base());
    judge.accept(
        entry.with(stamped.filter(i -> taken.get(i) && unchecked && inserted.get(i))),
        Math.min(entry.base(), Entry.UNINFORMED));
  }

  /** In a table that refers to itself, a row can come before the one that it depends on. */
  private void keepDependents() {
    boolean more =
        !kept.isEmpty()
            && tables.shared(table).references().stream()
                .anyMatch(reference -> reference.table().equals(table));
    while (more) {
      Set<RowId> going = taken.stream().mapToObj(ids::get).collect(Collectors.toSet());
      BitSet found = tables.referring(table, rows, id -> kept.isInsert(id) && !going.contains(id));
      found.and(taken);
      found.stream().forEach(this::keepAsDependent);
      taken.andNot(found);
      more = !found.isEmpty();
    }
  }

  private void keepAsDependent(int i) {
    keep(i, KeptChange.Cause.DEPENDENT, "It refers to a new row that is kept");
  }

  private void hear(int i, boolean dependent) {
    boolean independent = known.isIndependent(i);
    boolean clashes = independent && known.exists(i);
    inserted.set(i, known.isInsert(i) && !(clashes && known.knew(i)));
    if (independent && rows.isDeletion(i)) {
      abandon(i);
    } else if (dependent) {
      keepAsDependent(i);
    } else if (known.isRepeated(i)) {
      settle(i);
    } else if (clashes && !known.knew(i) && !known.isForParent(i)) {
      Versions.Version version = known.version(i);
      keep(
          i,
          KeptChange.Cause.DUPLICATE_KEY,
          "Another row with this key was inserted at "
              + (version == null ? site.globalName() + " or above" : version.origin()));
    } else {
      try {
        weigh(i, independent);
      } catch (HostFailure e) {
        keep(i, KeptChange.Cause.REFUSED, String.valueOf(e.getMessage()));
      }
    }
  }

  /** The row has come and gone at the child. Whatever has its key here is another row. */
  private void abandon(int i) {
    boolean another = known.exists(i) || known.isConcurrent(i);
    if (kept.remove(ids.get(i))) {
      corrections.release(table, ids.get(i), rows.get(i));
    } else if (another) {
      corrections.add(table, ids.get(i), rows.get(i));
    }
  }

  private void weigh(int i, boolean independent) {
    Row row = rows.get(i);
    Row there = known.there(i);
    Versions.Version version = known.version(i);
    boolean concurrent = known.isConcurrent(i);
    boolean foreign = there != null && !passes(there);
    if ((!row.isDeletion() && !passes(row)) || (foreign && !concurrent)) {
      keep(
          i, KeptChange.Cause.REFUSED, "The row is not among those of " + judge.child.globalName());
    } else if (version == null || !concurrent || (independent && !known.exists(i))) {
      take(i);
    } else {
      Write ours =
          version.write(there != null ? there : Present.deletion(tables.keyed(table, row)));
      Write theirs = entry.write(row, turn.now);
      boolean purged = known.exists(i) && there == null;
      if (purged || !tables.isSame(table, row, ours.row())) {
        resolve(i, new Conflict(table, ours, theirs, purged, foreign));
      } else if (theirs.at().isAfter(ours.at())) {
        take(i);
      } else {
        settle(i);
      }
    }
  }

  private void resolve(int i, Conflict conflict) {
    Row winner = conflict.winner(site);
    losers.addAll(conflict.losers(winner, Instant.ofEpochMilli(turn.now)));
    if (winner.equals(conflict.theirs().row())) {
      take(i);
      return;
    }
    settle(i);
    if (winner.equals(conflict.ours().row())) {
      corrections.add(table, ids.get(i), rows.get(i));
    } else {
      merged.add(conflict.merged(tables, winner));
    }
  }

  private void take(int i) {
    taken.set(i);
    overtook |= known.isConcurrent(i) || known.base(i) < judge.link.corrected;
    if (judge.replaying) {
      corrections.add(table, ids.get(i), rows.get(i));
    } else {
      corrections.withdraw(table, ids.get(i));
    }
  }

  /** Ends the keeping of a row whose change is not written as it is. */
  private void settle(int i) {
    if (kept.remove(ids.get(i))) {
      corrections.release(table, ids.get(i), rows.get(i));
    }
  }

  /** Until it is resolved, neither side's changes of the row reach the other. */
  private void keep(int i, KeptChange.Cause cause, String reason) {
    RowId id = ids.get(i);
    kept.put(
        id,
        new Kept.Change(entry.with(rows.get(i)).based(known.base(i)), cause, reason),
        known.isInsert(i));
    corrections.withdraw(table, id);
  }

  private boolean passes(Row row) {
    return filter.map(test -> HostFailure.guard("row filter", () -> test.test(row))).orElse(true);
  }
}
