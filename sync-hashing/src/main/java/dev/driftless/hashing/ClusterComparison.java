package dev.driftless.hashing;

import dev.driftless.core.Cluster;
import dev.driftless.core.Scan;
import dev.driftless.core.internal.cluster.KeyRange;
import dev.driftless.core.internal.cluster.Tasks;
import dev.driftless.core.internal.compare.Differ;
import dev.driftless.core.internal.compare.Findings;
import dev.driftless.core.internal.compare.Pile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Has a cluster's tasks rule out the equal rows of two tables, split by split, and compares the
 * rest here. Partners that two collations put in different splits meet in that rest.
 */
final class ClusterComparison {
  /** What one task may send back, and all tasks of a job together. */
  private static final int TASK_BYTES = 16 << 20;

  private static final int JOB_BYTES = 64 << 20;

  private final Cluster cluster;
  private final TablePair pair;
  private final Portion source;
  private final Portion target;
  private final List<String> columns;
  private final List<ComparisonSplit> tooDifferent = new ArrayList<>();

  ClusterComparison(Cluster cluster, TablePair pair, Portion source, Portion target) {
    this.cluster = cluster;
    this.pair = pair;
    this.source = source;
    this.target = target;
    this.columns = ComparisonSplit.columns(pair);
  }

  void run(Findings findings, Consumer<String> notices) {
    if (source.isEmpty() || target.isEmpty()) {
      // No row can be ruled out.
      Portion.compare(pair, source, target, findings);
      return;
    }
    if (columns.isEmpty()) {
      notices.accept(
          "%s is compared in one task, as the two tables have no index that starts with the same NOT NULL column of the key, of one type"
              .formatted(pair.target().schema().name()));
    }
    try (Pile inSource = new Pile(pair.source().schema());
        Pile inTarget = new Pile(pair.target().schema())) {
      List<ComparisonSplit> left = ComparisonSplit.of(columns, source, target);
      for (int parts = left.size(); !left.isEmpty(); ) {
        left = runJob(left, parts, inSource, inTarget);
      }
      Differ.run(
          pair.pairing(),
          rest(inSource, source, ComparisonSplit::source),
          rest(inTarget, target, ComparisonSplit::target),
          findings);
    }
  }

  /** Returns the splits that its tasks did not reach. */
  private List<ComparisonSplit> runJob(
      List<ComparisonSplit> splits, int parts, Pile inSource, Pile inTarget) {
    List<List<ComparisonSplit>> shares = Tasks.deal(splits, cluster.tasks());
    int bytes = Math.min(TASK_BYTES, JOB_BYTES / shares.size());
    ComparisonTask.Lent from = ComparisonTask.Lent.of(source);
    ComparisonTask.Lent into = ComparisonTask.Lent.of(target);
    List<ComparisonSplit> notReached = new ArrayList<>();
    Tasks.run(
        cluster,
        "Synchronize " + pair.target().schema().name(),
        shares.stream()
            .map(
                share ->
                    new ComparisonTask(
                        from, into, pair.compared(), pair.rounding(), columns, parts, bytes, share))
            .toList(),
        ComparisonTask.Result.class,
        result -> {
          inSource.addAll(result.source());
          inTarget.addAll(result.target());
          tooDifferent.addAll(result.tooDifferent);
          notReached.addAll(result.notReached);
        },
        () -> {
          source.snapshot().keepAlive();
          target.snapshot().keepAlive();
        });
    return notReached;
  }

  /** The splits that are read here come first, as only their rows are in the same order. */
  private Scan rest(Pile sent, Portion whole, Function<ComparisonSplit, KeyRange> range) {
    return pages -> {
      tooDifferent.forEach(
          split -> whole.part(columns, range.apply(split), 1).scan("").read(pages));
      sent.read(pages);
    };
  }
}
