package dev.driftless.cdc.internal.queue;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.IdRanges;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Rows;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateView;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Spill;
import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.state.JdbcStateTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Lets a pipeline write to the tables that it follows. It tells the entries of its own transaction
 * from those of the application, and removes them before anyone else sees them. The caller holds
 * the pipeline's lease, so nothing else removes entries meanwhile. Thread-safe.
 */
public final class OwnWrites {
  private static final String GROWTH = "queue.bypassed";

  private final Installation installation;
  private final Capture capture;
  private final List<QueueTable> queues;

  /** Looks at the tables as they are now. */
  public OwnWrites(Installation installation) {
    this.installation = installation;
    this.capture = installation.capture();
    this.queues = installation.queues();
  }

  /** The queues that have entries. */
  public List<QueueTable> waiting(Transaction tx) {
    List<Boolean> empty = Lookups.areEmpty(tx, queues.stream().map(QueueTable::sql).toList());
    return IntStream.range(0, queues.size())
        .filter(i -> !empty.get(i))
        .mapToObj(queues::get)
        .toList();
  }

  /** Whether a write to these tables could hide a TRUNCATE that no run has seen yet. */
  public boolean mayHideTruncate(Transaction tx, Predicate<TableName> written) {
    return capture.missesTruncate()
        && queues.stream()
            .anyMatch(
                queue -> written.test(queue.table()) && Lookups.isEmpty(tx, queue.source().sql()));
  }

  /** Hands on the keys in a queue, stamped, with NULL in the other columns. */
  public void keys(Transaction tx, QueueTable queue, Consumer<Rows> pages) {
    TableSchema schema = queue.source().schema();
    read(tx, queue, schema.select(schema.keyPositions()), pages);
  }

  private void read(Transaction tx, QueueTable queue, TableSchema columns, Consumer<Rows> pages) {
    try (Spill spill = new Spill()) {
      new QueueReader(queue, capture, columns, capture).changes(tx, spill::add);
      spill.forEach(pages);
    }
  }

  /**
   * Takes the application's changes out of the queues, before the transaction's own first write.
   * One that commits meanwhile may come now and again later.
   */
  public void take(JdbcStateTransaction state, Consumer<Rows> pages) {
    Transaction tx = state.transaction();
    for (QueueTable queue : waiting(tx)) {
      IdRanges entries = capture.visible(tx, queue);
      if (!Lookups.isEmpty(tx, queue.sql() + " WHERE driftless_op = " + QueueTable.GAP)) {
        throw new PassingFault("Table " + queue.table() + " has to be reconciled first");
      }
      read(tx, queue, queue.source().schema(), pages);
      remove(state, queue, entries);
    }
  }

  /**
   * Whether {@link #take} has to come before any write, as no other connection can tell which
   * entries are whose.
   */
  public boolean mustTakeFirst() {
    return installation.database().dialect().sessions().singleWriter();
  }

  /**
   * Removes the entries that this transaction has made: those that it sees, and that a later look
   * from outside does not.
   */
  public void discard(JdbcStateTransaction state, List<QueueTable> which) {
    List<IdRanges> entries =
        new ArrayList<>(
            which.stream().map(queue -> capture.visible(state.transaction(), queue)).toList());
    if (!mustTakeFirst() && !which.isEmpty()) {
      try (Transaction outside = installation.database().begin(Access.SNAPSHOT)) {
        for (int i = 0; i < which.size(); i++) {
          entries.set(i, entries.get(i).without(capture.visible(outside, which.get(i))));
        }
      }
    }
    for (int i = 0; i < which.size(); i++) {
      remove(state, which.get(i), entries.get(i));
    }
  }

  private void remove(JdbcStateTransaction state, QueueTable queue, IdRanges entries) {
    Transaction tx = state.transaction();
    if (capture.missesTruncate()) {
      byte[] key = new Bytes(8).putLong(RowCounts.id(queue)).toArray();
      byte[] stored = state.get(GROWTH, key);
      long growth = stored == null ? 0 : decode(stored);
      for (int i = 0; i < entries.count(); i++) {
        growth +=
            tx.query(
                    "SELECT SUM(driftless_op) FROM "
                        + queue.sql()
                        + " WHERE driftless_id BETWEEN ? AND ?",
                    row -> row.getLong(1),
                    entries.first(i),
                    entries.last(i))
                .get(0);
      }
      state.put(GROWTH, List.of(new StateEntry(key, Stored.begin(9).putLong(growth).toArray())));
    }
    capture.remove(tx, queue.name(), entries);
  }

  /** Gives back the space of entries that have been removed. */
  public void tidy() {
    queues.forEach(
        queue ->
            installation.database().ask(tx -> capture.tidy(tx, queue.name()).map(tx::execute)));
  }

  /** What the removed entries add to each table's count of rows. */
  static Map<Long, Long> growth(StateView state) {
    return state.scan(GROWTH, null, Integer.MAX_VALUE).stream()
        .collect(
            Collectors.toMap(
                entry -> Bytes.longAt(entry.key(), 0), entry -> decode(entry.value())));
  }

  private static long decode(byte[] growth) {
    return new Stored(growth, "count of rows").nextLong();
  }
}
