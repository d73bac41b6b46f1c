package dev.driftless.cdc.internal.queue;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.IdRanges;
import dev.driftless.cdc.internal.Moment;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.LoadMode;
import dev.driftless.core.Run;
import dev.driftless.core.TableLoad;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Loads;
import dev.driftless.jdbc.internal.read.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Loads the tables that are new or are to be sent again. The others are drained first, in the same
 * snapshot, so that the loaded rows find their parents and no stale row is in their way. A table
 * that those changes may refer to goes with them, whole.
 */
final class FirstLoad {
  private final Run run;
  private final Connections database;
  private final Capture capture;
  private final List<Followed> tables;
  private final Ledger ledger;
  private final Drain drain;

  FirstLoad(Run run, Installation installation, List<Followed> tables, Ledger ledger, Drain drain) {
    this.run = run;
    this.database = installation.database();
    this.capture = installation.capture();
    this.tables = tables;
    this.ledger = ledger;
    this.drain = drain;
  }

  void run() {
    List<Followed> loading =
        tables.stream().filter(table -> !isLoaded(table) || drain.isResending(table)).toList();
    if (loading.isEmpty()) {
      return;
    }
    // This acknowledges the last unit, which the snapshot must see.
    drain.deliver(sink -> {});
    try (Moment moment =
        drain.moment(new Snapshot(database, tables.stream().map(Followed::name).toList()))) {
      load(moment, moment.ask(drain::survey), loading);
    }
  }

  private void load(Moment moment, Survey survey, List<Followed> loading) {
    List<Followed> started = where(tables, table -> run.hasStartedLoading(table.schema()));
    // A load that starts over has forgotten which tables it had reached.
    boolean resuming = loading.stream().anyMatch(started::contains);
    List<Followed> fresh =
        new ArrayList<>(
            where(
                loading,
                table ->
                    !isLoaded(table)
                        && !started.contains(table)
                        && (resuming || !ledger.isKnown(table))));
    for (Followed table : tables) {
      if (fresh.contains(table)) {
        ledger.inStep(table);
        ledger.counts().forget(table);
      } else if (survey.rewound()) {
        ledger.outOfStep(table);
      }
    }
    // A row of a half-loaded cycle may have its parent in the other half.
    List<Followed> ready =
        where(tables, table -> isLoaded(table) || !(fresh.contains(table) || table.onCycle()));
    List<Followed> changed =
        where(ready, table -> survey.hasEntries(table) || !ledger.isInStep(table));
    List<Followed> whole =
        where(
            loading,
            parent ->
                changed.stream()
                    .anyMatch(
                        child ->
                            child.ancestors().contains(parent.name())
                                && !(started.contains(child) && ready.contains(parent))));
    fresh.removeAll(whole);
    List<Followed> drained = where(tables, table -> ready.contains(table) || whole.contains(table));
    List<TableLoad> loads =
        where(loading, table -> !whole.contains(table)).stream()
            .map(table -> moment.load(table.queue().source(), table.wanted()))
            .toList();
    Consumer<ChangeSink> first = drain.plan(moment, survey, drained, whole, true, true);
    Map<TableName, IdRanges> loadedAnyway = new LinkedHashMap<>();
    for (Followed table : fresh) {
      loadedAnyway.put(table.queue().name(), moment.ask(tx -> capture.visible(tx, table.queue())));
      if (ledger.isKnown(table) && survey.hasEntries(table)) {
        first = drain.deletions(moment, table).andThen(first);
      }
    }
    Map<Followed, Long> counts = new HashMap<>();
    where(
            loading,
            table -> capture.missesTruncate() && (fresh.contains(table) || drained.contains(table)))
        .forEach(table -> counts.put(table, moment.ask(table.reader()::count)));
    moment.planned();
    drain.deliver(first);
    run.load(loads, LoadMode.KEEP, Math.min(Loads.defaultParallelism(), database.lanes()));
    // A count holds only together with the removal of the entries that it includes.
    counts.forEach(ledger.counts()::set);
    loading.forEach(table -> ledger.loaded(table, run.resends(table.schema().name())));
    drain.deliver(sink -> ledger.commit(sink, ledger.lastUnit(), loadedAnyway));
  }

  private static List<Followed> where(List<Followed> tables, Predicate<Followed> test) {
    return tables.stream().filter(test).toList();
  }

  private boolean isLoaded(Followed table) {
    return ledger.state(table).loaded();
  }
}
