package dev.driftless.cdc.internal.tracking;

import dev.driftless.cdc.dialect.Tracking;
import dev.driftless.cdc.internal.Moment;
import dev.driftless.cdc.internal.queue.QueueReader;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.LoadMode;
import dev.driftless.core.Run;
import dev.driftless.core.Scan;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.NetChanges;
import dev.driftless.core.internal.Stored;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Loads;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Snapshot;
import dev.driftless.jdbc.internal.read.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run of change tracking. Each round validates the last version, takes the next and reads the
 * changes in one snapshot, so that neither a commit nor the clean-up can come between them.
 */
public final class Tracker {
  private static final String STREAM = "tracking";

  private final Run run;
  private final TrackedTables tables;
  private final Connections database;

  public Tracker(Run run, TrackedTables tables) {
    this.run = run;
    this.tables = tables;
    this.database = tables.database();
  }

  public void follow(Duration poll) {
    boolean resuming = reached().filter(reached -> !reached.loaded()).isPresent();
    List<Tracking.Status> seen = round();
    if (resuming) {
      // The rows that an earlier try loaded are only as new as its version.
      seen = round();
    }
    while (run.pause(poll)) {
      if (!seen.equals(database.ask(tables::status))) {
        seen = round();
      }
    }
  }

  private Optional<Reached> reached() {
    return run.checkpoint(STREAM).map(Reached::of);
  }

  private List<Tracking.Status> round() {
    try (Moment moment =
        new Moment(Snapshot.forOneReader(database, tables.names()), run.pageSize(), false)) {
      List<Tracking.Status> status = moment.ask(tables::status);
      List<String> obstacles = TrackedTables.obstacles(status);
      if (!obstacles.isEmpty()) {
        throw new SyncException(String.join(". ", obstacles));
      }
      List<Relation> relations = moment.ask(tx -> Source.describe(tx, tables.sources()));
      run.announce(relations.stream().map(Relation::schema).toList());
      List<Tracked> tracked =
          Relation.parentsFirst(relations).stream()
              .map(relation -> Tracked.of(run, relation, status.get(relations.indexOf(relation))))
              .toList();
      Reached reached = reached().orElse(null);
      if (reached == null) {
        reached = new Reached(status.get(0).version(), false);
        commit(tracked, reached, Set.of(), List.of());
      }
      if (reached.loaded()) {
        sendChanges(moment, tracked, reached.version());
      } else {
        run.load(
            tracked.stream().map(table -> moment.load(table.relation(), table.wanted())).toList(),
            LoadMode.KEEP,
            Math.min(Loads.defaultParallelism(), database.lanes()));
        Checkpoint loaded = new Reached(reached.version(), true).checkpoint();
        run.deliver(new NetChanges(STREAM, sink -> sink.commit(loaded)));
      }
      return status;
    }
  }

  private void sendChanges(Moment moment, List<Tracked> tracked, long since) {
    Set<String> prints =
        run.attachment(STREAM)
            .map(value -> new Stored(value, "change tracking state").nextStrings())
            .orElse(Set.of());
    long version = tracked.get(0).status().version();
    List<Consumer<ChangeSink>> steps = new ArrayList<>();
    for (Tracked table : tracked) {
      TableSchema schema = table.relation().schema();
      boolean known = prints.contains(table.namePrint());
      Optional<String> gap = table.gap(since, prints);
      Scan rows = moment.scan(table.relation(), table.wanted());
      if (known && gap.isPresent()) {
        run.notice("Reconciled " + table.name() + " with all its rows, since " + gap.get());
        steps.add(sink -> sink.reconcile(schema, rows));
        continue;
      }
      boolean whole = !prints.contains(table.rowPrint());
      if (known && version > since) {
        Scan changes = table.reader(tables.tracking().since(since)).changes(moment, run);
        steps.add(
            sink ->
                changes.read(
                    page ->
                        sink.write(
                            page,
                            shaped -> shaped.filter(row -> !whole || shaped.isDeletion(row)))));
      }
      if (whole) {
        run.notice(
            "Sent all rows of "
                + table.name()
                + ", which is new, has other columns or rules, or was to be sent again");
        steps.add(sink -> QueueReader.sendAll(rows, schema, sink));
      }
    }
    commit(tracked, new Reached(version, true), prints, steps);
  }

  private void commit(
      List<Tracked> tracked,
      Reached reached,
      Set<String> stored,
      List<Consumer<ChangeSink>> steps) {
    Set<String> prints =
        tracked.stream()
            .flatMap(table -> Stream.of(table.namePrint(), table.keyPrint(), table.rowPrint()))
            .collect(Collectors.toSet());
    if (steps.isEmpty() && prints.equals(stored)) {
      return;
    }
    run.deliver(
        new NetChanges(
            STREAM,
            sink -> {
              steps.forEach(step -> step.accept(sink));
              if (!prints.equals(stored)) {
                sink.attach(Stored.putStrings(Stored.begin(256), prints).toArray());
              }
              sink.commit(reached.checkpoint());
            }));
  }
}
