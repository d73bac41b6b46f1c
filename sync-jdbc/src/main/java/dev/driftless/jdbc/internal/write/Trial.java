package dev.driftless.jdbc.internal.write;

import dev.driftless.core.Outcomes;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.internal.RowKeys;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.RowFault;
import dev.driftless.jdbc.dialect.TableName;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A try at applying held rows by way of a state that must not last, such as parked values. If any
 * row fails, all of it is undone and tried again without that row.
 */
final class Trial implements Applier.Failures {
  /** Each round finds the next link in a chain of rows that depend on a bad one. */
  private static final int ROUNDS = 32;

  /** Few rows get more rounds, until so many have been tried in all. */
  private static final int ROW_TRIES = 1_000_000;

  private record RowId(TableName table, ByteBuffer key) {}

  private final Set<RowId> excluded = new HashSet<>();
  private final Set<RowId> failed = new HashSet<>();
  long written;
  long deleted;

  private Trial() {}

  /** Runs rounds until one has no failure. Its rows then leave their queues. */
  static boolean run(
      Applier applier,
      Held held,
      List<Held.Queue> queues,
      Outcomes outcomes,
      Consumer<Trial> round) {
    Trial trial = new Trial();
    long rows = queues.stream().mapToLong(Held.Queue::count).sum();
    for (int i = 0; i < ROUNDS || i * rows < ROW_TRIES; i++) {
      trial.failed.clear();
      trial.written = 0;
      trial.deleted = 0;
      Runnable checked =
          () -> {
            round.accept(trial);
            trial.stopIfFailed();
          };
      if (applier.tx.attempt(checked).isEmpty()) {
        outcomes.written(trial.written);
        outcomes.deleted(trial.deleted);
        queues.forEach(queue -> held.drain(queue, page -> trial.keepExcluded(queue, page, held)));
        return true;
      }
      if (!trial.excluded.addAll(trial.failed)) {
        break;
      }
    }
    return false;
  }

  private void keepExcluded(Held.Queue queue, Rows page, Held held) {
    for (int i = 0; i < page.count() && !excluded.isEmpty(); i++) {
      if (excluded.contains(id(queue.plan, page.get(i)))) {
        held.add(queue.plan, page.get(i), queue.reason, false);
      }
    }
  }

  private static RowId id(TablePlan plan, Row row) {
    return new RowId(plan.table.name(), plan.identity(row));
  }

  /** Hands on the rows of a queue that take part in this round. */
  void forEach(Held.Queue queue, Consumer<Rows> pages) {
    queue.forEach(
        page ->
            pages.accept(
                page.filter(
                    i -> excluded.isEmpty() || !excluded.contains(id(queue.plan, page.get(i))))));
  }

  @Override
  public void at(TablePlan plan, Row row, Fault fault) {
    failed.add(id(plan, row));
  }

  /** Notes failed rows by their keys, as the database gave them. */
  void at(TablePlan plan, Rows keys) {
    int[] all = keys.schema().keyPositions();
    keys.forEach(
        key -> failed.add(new RowId(plan.table.name(), ByteBuffer.wrap(RowKeys.of(key, all)))));
  }

  void stopIfFailed() {
    if (!failed.isEmpty()) {
      throw new RowFault(Fault.of(Fault.Cause.VALUE, "", "a row failed"));
    }
  }
}
