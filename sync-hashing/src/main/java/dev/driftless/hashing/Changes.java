package dev.driftless.hashing;

import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.compare.DifferenceList;
import dev.driftless.core.internal.compare.Findings;
import dev.driftless.core.internal.compare.HashLog;
import dev.driftless.core.internal.compare.Pairing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a comparison has found to do. The databases are free again once it exists. */
final class Changes implements AutoCloseable {
  final TablePair pair;
  final List<Direction> directions = new ArrayList<>();
  final DifferenceList listed = new DifferenceList();
  final @Nullable Baseline baseline;
  private final Instruction instruction;
  private final List<String> objections = new ArrayList<>();
  private List<String> marks = List.of();

  Changes(Instruction instruction, Function<TableSchema, HashLog> logs) {
    this.instruction = instruction;
    this.pair = TablePair.of(instruction);
    this.baseline = instruction.twoWay ? new Baseline(instruction, pair, logs) : null;
    directions.add(new Direction(instruction, pair, pair.source(), pair.target(), listed));
    if (instruction.twoWay) {
      directions.add(new Direction(instruction, pair, pair.target(), pair.source(), listed));
    }
  }

  /** Takes the marks of the last comparison, if that was mended in full. */
  void find(List<String> earlierMarks, Consumer<String> notices) {
    List<Direction> fromNothing;
    try (TableComparison comparison = new TableComparison(instruction, pair)) {
      marks =
          comparison.run(
              earlierMarks, baseline != null ? baseline : oneWay(directions.get(0)), notices);
      fromNothing =
          directions.stream()
              .filter(
                  direction ->
                      !instruction.evenIfEmpty
                          && direction.allows(Operation.DELETE)
                          && comparison.isEmpty(direction.from))
              .toList();
    }
    if (baseline != null) {
      baseline.decide(directions.get(0), directions.get(1));
    }
    for (Direction direction : fromNothing) {
      if (direction.rows(Operation.DELETE).count() > 0) {
        objections.add(
            "The %s %s has no rows, so %s would be deleted from %s. If that is meant, add evenIfEmpty()"
                .formatted(
                    direction.equals(directions.get(0)) ? "source" : "target",
                    direction.from.schema().name(),
                    direction.rows(Operation.DELETE).count(),
                    direction.into.schema().name()));
      }
    }
    instruction.caps.forEach(
        (operation, cap) -> {
          if (count(operation) > cap) {
            objections.add(
                "It would %s %s rows, and %sAtMost allows %s"
                    .formatted(operation, count(operation), operation, cap));
          }
        });
  }

  private static Findings oneWay(Direction direction) {
    return new Findings() {
      @Override
      public void missing(Pairing.Side source) {
        direction.add(source, null, List.of(), null);
      }

      @Override
      public void changed(Pairing.Side source, Pairing.Side target, List<String> columns) {
        direction.add(source, target, columns, null);
      }

      @Override
      public void extra(Pairing.Side target) {
        direction.add(null, target, List.of(), null);
      }
    };
  }

  long count(Operation operation) {
    return directions.stream().mapToLong(direction -> direction.rows(operation).count()).sum();
  }

  long conflicts() {
    return baseline == null ? 0 : baseline.conflicts();
  }

  /** Why they must not be made, if so. */
  List<String> objections() {
    return objections;
  }

  List<String> marks() {
    return marks;
  }

  @Override
  public void close() {
    try (baseline) {
      directions.forEach(Direction::close);
    }
  }
}
