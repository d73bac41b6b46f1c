package dev.driftless.core;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A transactional destination that keeps its state with its rows. A row's key is its first column.
 */
final class FakeTarget implements BatchWriter {
  final FakeStore store;

  /** Every batch that arrived, committed or not. */
  final List<ChangeBatch> batches = new CopyOnWriteArrayList<>();

  /** Every row that took effect, in order. */
  final List<Row> applied = new CopyOnWriteArrayList<>();

  final AtomicInteger openUnits = new AtomicInteger();
  final Map<String, Set<String>> parents = new HashMap<>();
  volatile Predicate<Row> rejects = row -> !row.isDeletion() && "bad".equals(row.get(1));

  /** Rows that a split hands back, as their parents may be in another. */
  volatile Predicate<Row> defers = row -> false;

  volatile Consumer<ChangeBatch> beforeWrite = batch -> {};
  volatile Runnable finish = () -> {};
  volatile boolean oneUnit;
  private final Map<String, Map<Object, Row>> tables = new HashMap<>();

  FakeTarget(Path folder) {
    store = new FakeStore(folder);
  }

  /** The committed values of the second column, by key. */
  synchronized Map<Object, Object> table(String name) {
    Map<Object, Object> values = new TreeMap<>();
    tables.getOrDefault(name, Map.of()).forEach((key, row) -> values.put(key, row.get(1)));
    return values;
  }

  List<Object> keys() {
    return List.copyOf(table("people").keySet());
  }

  private synchronized void apply(List<String> cleared, List<Row> rows) {
    cleared.forEach(tables::remove);
    for (Row row : rows) {
      Map<Object, Row> table = tables.computeIfAbsent(row.table(), name -> new HashMap<>());
      if (row.isDeletion()) {
        table.remove(row.get(0));
      } else {
        table.put(row.get(0), row);
      }
    }
    applied.addAll(rows);
  }

  @Override
  public Optional<StateStore> stateStore() {
    return Optional.of(store);
  }

  @Override
  public WriterSession open() {
    return new Session();
  }

  private final class Session implements WriterSession {
    @Override
    public WriteUnit begin(StateTransaction state, Outcomes outcomes) {
      openUnits.incrementAndGet();
      return new Unit((FakeStore.Transaction) state, outcomes);
    }

    @Override
    public List<Placement> prepare(List<TableSchema> schemas, Purpose purpose) {
      return schemas.stream()
          .map(TableSchema::name)
          .map(
              name ->
                  new Placement(
                      parents.getOrDefault(name, Set.of()),
                      oneUnit,
                      table(name).isEmpty(),
                      List.of(name + "_audit")))
          .toList();
    }

    @Override
    public int parallelism() {
      return 4;
    }

    @Override
    public void finish(Consumer<String> notices) {
      finish.run();
    }
  }

  private final class Unit implements WriteUnit {
    private final FakeStore.Transaction state;
    private final Outcomes outcomes;
    private final List<String> cleared = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();
    private final List<Row> deferred = new ArrayList<>();

    Unit(FakeStore.Transaction state, Outcomes outcomes) {
      this.state = state;
      this.outcomes = outcomes;
    }

    @Override
    public void write(ChangeBatch batch) {
      batches.add(batch);
      beforeWrite.accept(batch);
      if (batch.purpose() == Purpose.REPLACE && batch.startsTable()) {
        cleared.add(batch.schema().name());
      }
      for (Row row : batch.rows()) {
        if (defers.test(row)) {
          deferred.add(row);
        } else {
          take(row);
        }
      }
    }

    private void take(Row row) {
      if (rejects.test(row)) {
        outcomes.rejected(
            new Reject(
                row,
                row.describe(new int[] {0}),
                "name",
                "23514",
                "check failed for '" + row.get(1) + "'",
                true));
        return;
      }
      rows.add(row);
      if (row.isDeletion()) {
        outcomes.deleted(1);
      } else {
        outcomes.written(1);
      }
    }

    @Override
    public void settle(Consumer<Rows> later) {
      for (Row row : deferred) {
        if (later == null) {
          take(row);
        } else {
          later.accept(Rows.of(row.schema(), List.of(row)));
        }
      }
    }

    @Override
    public void commit() {
      if (state == null) {
        apply(cleared, rows);
      } else {
        state.joined.add(() -> apply(cleared, rows));
      }
    }

    @Override
    public void close() {
      openUnits.decrementAndGet();
    }
  }
}
