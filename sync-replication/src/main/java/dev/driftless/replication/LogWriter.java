package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.BatchWriter;
import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Origin;
import dev.driftless.core.Outcomes;
import dev.driftless.core.Purpose;
import dev.driftless.core.Rows;
import dev.driftless.core.StateStore;
import dev.driftless.core.WriteUnit;
import dev.driftless.core.WriterSession;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The log as the destination of the node's own writes. Each unit is a turn. */
record LogWriter(Site site) implements BatchWriter {
  @Override
  public Optional<StateStore> stateStore() {
    return Optional.of(site.store.states);
  }

  @Override
  public String destination() {
    return "the change log";
  }

  @Override
  public WriterSession open() {
    return (state, outcomes) ->
        new Unit(
            new Turn(requireNonNull(state), site.store.skew(), () -> {}), site.tables(), outcomes);
  }

  /** Logs rows whose writes a trigger has seen. */
  static void append(Site site, Turn turn, String table, Rows rows) {
    Entry entry =
        Entry.of(table, site.globalName(), base(turn), rows)
            .shifted(site.store.skew())
            .writtenUnder(site.tables().triggers(table).hashCode());
    Kept rejected = turn.kept(Logged.HERE);
    BitSet unaware = new BitSet();
    if (!rejected.isEmpty()) {
      // A row that never got into the table must not be taken for one that its writer knew.
      List<RowId> ids = site.tables().ids(table, rows);
      IntStream.range(0, ids.size()).filter(i -> rejected.remove(ids.get(i))).forEach(unaware::set);
    }
    Stream.of(
            entry.with(entry.rows().filter(i -> !unaware.get(i))),
            entry
                .with(entry.rows().filter(unaware::get))
                .based(Math.min(entry.base(), Entry.UNINFORMED)))
        .filter(part -> part.count() > 0)
        .forEach(part -> turn.append(Logged.HERE, Logged.ALL, part));
  }

  private static long base(Turn turn) {
    return turn.head.pulled;
  }

  private final class Unit implements WriteUnit {
    private final Turn turn;
    private final Tables tables;
    private final Outcomes outcomes;
    private boolean whole = true;
    private boolean unseen;

    Unit(Turn turn, Tables tables, Outcomes outcomes) {
      this.turn = turn;
      this.tables = tables;
      this.outcomes = outcomes;
    }

    @Override
    public void write(ChangeBatch batch) {
      Rows rows = batch.rows();
      String table = tables.nameOf(rows.schema().name());
      if (!rows.isEmpty() && rows.origin(0) != null) {
        append(site, turn, table, rows);
      } else {
        appendAll(table, rows, batch.purpose() == Purpose.LOAD);
      }
      outcomes.written(rows.count());
    }

    /**
     * Takes a page of a whole table, which tells neither what has changed nor what is gone. The
     * parent compares its rows, and reloads do the rest.
     */
    private void appendAll(String table, Rows page, boolean first) {
      whole &= !first;
      if (!unseen && !first) {
        site.notice("Table " + table + " has changed in a way that its triggers did not see");
      }
      unseen = true;
      if (site.settings.root()) {
        return;
      }
      turn.head.needsReload |= tables.plan.goesDown(table);
      Kept rejected = turn.kept(Logged.HERE);
      List<RowId> ids = rejected.isEmpty() ? List.of() : tables.ids(table, page);
      boolean joins = first && !(turn.head.pulled > 0 && site.setup().copied().contains(table));
      Origin untimed = new Origin("", Stamp.of(0, joins));
      Rows rows =
          page.filter(i -> ids.isEmpty() || !rejected.has(ids.get(i))).withOrigins(i -> untimed);
      if (!rows.isEmpty()) {
        turn.append(
            Logged.HERE,
            Logged.PARENT,
            Entry.of(table, site.globalName(), joins ? Entry.JOINING : base(turn), rows));
      }
    }

    @Override
    public void settle(@Nullable Consumer<Rows> later) {
      if (unseen) {
        site.forgetTables();
        if (site.settings.root()) {
          turn.reset();
        }
      }
      turn.head.captures++;
      turn.finish(whole);
    }
  }
}
