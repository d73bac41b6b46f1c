package dev.driftless.core;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Reads splits and delivers them, alike in a pipeline's own process and in a task. Thread-safe. */
final class SplitCopier {
  private static final Checkpoint DONE = Checkpoint.of(1, "");

  private final Attempt attempt;
  private final IntFunction<TableLoad> sources;
  private final List<Shape> shapes;
  private final LoadMode mode;
  private final long epoch;
  private final OpenUnit.LastStep lastStep;

  /** Sources and shapes go by the position of their table in the load. */
  SplitCopier(
      Attempt attempt,
      IntFunction<TableLoad> sources,
      List<Shape> shapes,
      LoadMode mode,
      long epoch,
      OpenUnit.LastStep lastStep) {
    this.attempt = attempt;
    this.sources = sources;
    this.shapes = shapes;
    this.mode = mode;
    this.epoch = epoch;
    this.lastStep = lastStep;
  }

  /** Hands on a split's rows after the rules. */
  void read(Split split, Consumer<Rows> pages) {
    Shape shape = shapes.get(split.table());
    sources
        .apply(split.table())
        .read(
            shape.wanted(),
            split.range().after(),
            split.range().upTo(),
            page -> {
              attempt.abort().check();
              Rows shaped = shape.apply(page);
              if (!shaped.isEmpty()) {
                attempt.pageSize().cut(shaped, pages);
              }
            });
  }

  /**
   * Delivers splits in turn. Those that may need each other's rows and cannot wait are one unit.
   */
  Lane.Reading delivery(List<Split> group) {
    return lane -> {
      if (mode != LoadMode.KEEP) {
        group.forEach(split -> stage(split, lane));
      } else if (mayWait()) {
        group.forEach(split -> load(List.of(split), lane));
      } else {
        load(group, lane);
      }
    };
  }

  /**
   * Rows may wait for a closing unit only if its failure, which starts the load anew, does no harm.
   */
  private boolean mayWait() {
    return attempt.sharesTransactions() && attempt.session().isIdempotent();
  }

  private void load(List<Split> splits, Lane lane) {
    List<Position> positions = splits.stream().map(this::position).toList();
    Position position = positions.get(0);
    for (Split split : splits) {
      read(
          split,
          page -> lane.put(position, page.byteCount(), unit -> unit.write(page, Purpose.LOAD)));
    }
    lane.end(
        position,
        unit -> {
          positions.subList(1, positions.size()).forEach(other -> other.move(DONE, unit.state()));
          WaitingPages waiting = new WaitingPages(splits.get(0));
          unit.commit(DONE, mayWait() ? page -> waiting.add(page, unit) : null, lastStep);
        });
  }

  private void stage(Split split, Lane lane) {
    Position position = position(split);
    WaitingPages waiting = new WaitingPages(split);
    read(split, page -> lane.put(position, page.byteCount(), unit -> waiting.add(page, unit)));
    lane.end(
        position,
        unit -> {
          unit.commit(DONE, null, lastStep);
          attempt.tally().reached(position);
        });
  }

  private Position position(Split split) {
    return new Position(Split.DELIVERED, split.id(), epoch);
  }
}
