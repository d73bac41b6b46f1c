package dev.driftless.jdbc.internal.write;

import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.internal.Spill;
import dev.driftless.jdbc.dialect.Fault;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Source rows that wait for the end of their unit, by table and by what they wait for. */
final class Held implements AutoCloseable {
  private static final PageSize PAGE = new PageSize(10_000, 512 << 10);

  /** What rows wait for. */
  enum Reason {
    /** Another row has one of their unique values. */
    CLASH,
    /** A parent may be missing. */
    PARENT,
    /**
     * They are deletions, which come last so that no child is lost to a cascade before it moves.
     */
    DELETION;

    static Reason of(Row row, Fault fault) {
      return row.isDeletion() ? DELETION : fault.cause() == Fault.Cause.UNIQUE ? CLASH : PARENT;
    }
  }

  /** The rows of one table that wait for one reason, in their order. */
  static final class Queue {
    final TablePlan plan;
    final Reason reason;
    private final Spill spill = new Spill();
    private final Pager pager;
    private final Map<ByteBuffer, Integer> places = new HashMap<>();
    private final BitSet superseded = new BitSet();
    private int count;

    private Queue(TablePlan plan, Reason reason) {
      this.plan = plan;
      this.reason = reason;
      this.pager = new Pager(plan.source, PAGE, spill::add);
    }

    int count() {
      return count - superseded.cardinality();
    }

    void forEach(Consumer<Rows> pages) {
      pager.flush();
      int[] place = {0};
      spill.forEach(
          page -> {
            Rows live = page.filter(row -> !superseded.get(place[0]++));
            if (!live.isEmpty()) {
              pages.accept(live);
            }
          });
    }
  }

  private final Map<List<Object>, Queue> queues = new LinkedHashMap<>();

  /**
   * Adds a row.
   *
   * @param replaceable whether a later change of its key may come, which costs memory for the key
   */
  void add(TablePlan plan, Row row, Reason reason, boolean replaceable) {
    Queue queue = queues.computeIfAbsent(List.of(plan, reason), key -> new Queue(plan, reason));
    if (replaceable) {
      queue.places.put(plan.identity(row), queue.count);
    }
    queue.count++;
    queue.pager.page().add(row);
    queue.pager.rowAdded();
  }

  /** Drops what waits for this key of a table for a reason, and says whether anything did. */
  boolean supersede(TablePlan plan, ByteBuffer identity, Predicate<Reason> reasons) {
    boolean any = false;
    for (Queue queue : queues.values()) {
      Integer place =
          queue.plan.table.name().equals(plan.table.name()) && reasons.test(queue.reason)
              ? queue.places.remove(identity)
              : null;
      if (place != null) {
        queue.superseded.set(place);
        any = true;
      }
    }
    return any;
  }

  boolean isEmpty() {
    return queues.isEmpty();
  }

  long count() {
    return queues.values().stream().mapToLong(Queue::count).sum();
  }

  /** The queues of rows to write, parents first. */
  List<Queue> writes(TableGraph graph) {
    return select(reason -> reason != Reason.DELETION, graph.order());
  }

  /** The queues of rows to delete, children first. */
  List<Queue> deletions(TableGraph graph) {
    return select(reason -> reason == Reason.DELETION, graph.order().reversed());
  }

  private List<Queue> select(Predicate<Reason> reasons, Comparator<TablePlan> order) {
    return queues.values().stream()
        .filter(queue -> reasons.test(queue.reason) && queue.count() > 0)
        .sorted(
            Comparator.comparing((Queue queue) -> queue.plan, order)
                .thenComparing(queue -> queue.reason))
        .toList();
  }

  /** Takes a queue out and hands on its rows, which may be added again meanwhile. */
  void drain(Queue queue, Consumer<Rows> pages) {
    queues.remove(List.of(queue.plan, queue.reason));
    try (queue.spill) {
      queue.forEach(pages);
    }
  }

  @Override
  public void close() {
    queues.values().forEach(queue -> queue.spill.close());
    queues.clear();
  }
}
