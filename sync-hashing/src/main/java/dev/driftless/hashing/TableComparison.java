package dev.driftless.hashing;

import dev.driftless.core.internal.Digests;
import dev.driftless.core.internal.compare.Findings;
import dev.driftless.hashing.internal.HashingDialects;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.internal.read.Snapshot;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Compares two tables, each as one moment has it. */
final class TableComparison implements AutoCloseable {
  private final Instruction instruction;
  private final TablePair pair;
  private final Snapshot from;
  private final Snapshot into;

  TableComparison(Instruction instruction, TablePair pair) {
    this.instruction = instruction;
    this.pair = pair;
    this.from = pair.source().snapshot(instruction.cluster != null);
    this.into = pair.target().snapshot(instruction.cluster != null);
  }

  /**
   * Finds the differences.
   *
   * @param marks those of an earlier comparison whose differences were all mended, or none
   * @return this one's marks, if the tables can be marked
   */
  List<String> run(List<String> marks, Findings findings, Consumer<String> notices) {
    List<String> now = instruction.name == null || instruction.twoWay ? List.of() : marks();
    boolean usable =
        !now.isEmpty() && marks.size() == now.size() && marks.get(0).equals(now.get(0));
    Portion source =
        whole(pair.source(), from, usable ? List.of(marks.get(1), now.get(1)) : List.of());
    Portion target =
        whole(pair.target(), into, usable ? List.of(marks.get(2), now.get(2)) : List.of());
    try (FilterEdge edge = new FilterEdge(pair, from, into, instruction.twoWay, findings)) {
      if (instruction.cluster == null) {
        Portion.compare(pair, source, target, edge);
      } else {
        new ClusterComparison(instruction.cluster, pair, source, target).run(edge, notices);
      }
      edge.finish();
    }
    return now;
  }

  /** What was compared, and then a mark for each table. */
  private List<String> marks() {
    Optional<String> source = mark(pair.source(), from);
    Optional<String> target = source.isEmpty() ? source : mark(pair.target(), into);
    String definition =
        List.of(
                pair.source().schema(),
                pair.target().schema(),
                pair.compared(),
                instruction.caps.keySet(),
                instruction.rounding)
            .toString();
    return target.isEmpty()
        ? List.of()
        : List.of(
            HexFormat.of().formatHex(Digests.sha256(definition)),
            source.orElseThrow(),
            target.get());
  }

  private static Optional<String> mark(End end, Snapshot snapshot) {
    return HashingDialects.versionsOf(end.relation())
        .flatMap(versions -> snapshot.read(tx -> versions.mark(tx, end.relation().info().name())));
  }

  private static Portion whole(End end, Snapshot snapshot, List<String> marks) {
    return Portion.whole(
        end,
        snapshot,
        marks.isEmpty()
            ? null
            : HashingDialects.versionsOf(end.relation())
                .flatMap(versions -> versions.writtenSince(marks.get(0), marks.get(1)))
                .orElse(null));
  }

  /** Whether the table that gives a direction its rows has none. */
  boolean isEmpty(End end) {
    return (end.equals(pair.source()) ? from : into).read(tx -> Lookups.isEmpty(tx, end.inside()));
  }

  @Override
  public void close() {
    try (from) {
      into.close();
    }
  }
}
