package dev.driftless.jdbc.internal.read;

import dev.driftless.core.Run;
import dev.driftless.core.TableLoad;
import dev.driftless.jdbc.internal.Connections;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Hands tables of one or more databases to the engine as a load. */
public final class Loads {
  private Loads() {}

  public static int defaultParallelism() {
    return Math.max(2, Math.min(4, Runtime.getRuntime().availableProcessors()));
  }

  /** Lends the tables to a load, with the most ranges that their pools let it read at once. */
  public static void lend(
      Run run, List<Source> sources, BiConsumer<List<TableLoad>, Integer> load) {
    Map<Connections, List<Source>> byDatabase =
        sources.stream()
            .collect(
                Collectors.groupingBy(Source::database, LinkedHashMap::new, Collectors.toList()));
    List<Snapshot> snapshots = new ArrayList<>();
    try {
      List<TableLoad> tables = new ArrayList<>();
      int lanes = Integer.MAX_VALUE;
      for (Map.Entry<Connections, List<Source>> group : byDatabase.entrySet()) {
        Connections database = group.getKey();
        List<Relation> relations = database.read(tx -> Source.describe(tx, group.getValue()));
        Snapshot snapshot = null;
        // There a snapshot would keep the load's own writes from committing.
        if (!database.location().equals(run.destination())
            || !database.read(database.dialect().sessions()::readersBlockWriters)) {
          snapshot = new Snapshot(database, Source.tables(group.getValue()));
          snapshots.add(snapshot);
        } else {
          run.notice(
              "The source is read without one snapshot, which would block the writes to the same database");
        }
        for (Relation relation : relations) {
          tables.add(new RangedTable(relation, snapshot, run.pageSize()));
        }
        lanes = Math.min(lanes, database.lanes());
      }
      load.accept(tables, lanes);
    } finally {
      snapshots.forEach(Snapshot::close);
    }
  }
}
