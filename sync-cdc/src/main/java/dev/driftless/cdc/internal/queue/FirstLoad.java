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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Loads the tables that are new or are to be sent again. The others are drained first, in the same
 * snapshot, so that the loaded rows find their parents and no stale row is in their way.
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
    List<Followed> fresh =
        loading.stream()
            .filter(table -> !isLoaded(table) && !run.hasStartedLoading(table.schema()))
            .toList();
    // A row of a half-loaded cycle may have its parent in the other half.
    List<Followed> drained =
        tables.stream()
            .filter(table -> isLoaded(table) || !(fresh.contains(table) || table.onCycle()))
            .toList();
    // This acknowledges the last unit, which the snapshot must see.
    drain.deliver(sink -> {});
    try (Moment moment =
        drain.moment(new Snapshot(database, tables.stream().map(Followed::name).toList()))) {
      Survey survey = moment.ask(drain::survey);
      List<TableLoad> loads =
          loading.stream()
              .map(table -> moment.load(table.queue().source(), table.wanted()))
              .toList();
      Map<TableName, IdRanges> loadedAnyway = new LinkedHashMap<>();
      for (Followed table : fresh) {
        ledger.inStep(table);
        ledger.counts().forget(table);
        loadedAnyway.put(
            table.queue().name(), moment.ask(tx -> capture.visible(tx, table.queue())));
      }
      tables.stream()
          .filter(table -> survey.rewound() && !fresh.contains(table))
          .forEach(ledger::outOfStep);
      Consumer<ChangeSink> first = drain.plan(moment, survey, drained, true, true);
      Map<Followed, Long> counts = new HashMap<>();
      loading.stream()
          .filter(
              table ->
                  capture.missesTruncate() && (fresh.contains(table) || drained.contains(table)))
          .forEach(table -> counts.put(table, moment.ask(table.reader()::count)));
      moment.planned();
      drain.deliver(first);
      run.load(loads, LoadMode.KEEP, Math.min(Loads.defaultParallelism(), database.lanes()));
      // A count holds only together with the removal of the entries that it includes.
      counts.forEach(ledger.counts()::set);
      loading.forEach(table -> ledger.loaded(table, run.resends(table.schema().name())));
      drain.deliver(sink -> ledger.commit(sink, ledger.lastUnit(), loadedAnyway));
    }
  }

  private boolean isLoaded(Followed table) {
    return ledger.state(table).loaded();
  }
}
