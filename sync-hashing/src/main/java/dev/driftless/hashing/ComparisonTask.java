package dev.driftless.hashing;

import dev.driftless.core.Rows;
import dev.driftless.core.internal.StoredRows;
import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.core.internal.compare.Findings;
import dev.driftless.core.internal.compare.Pairing;
import dev.driftless.jdbc.internal.read.Snapshot;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares some splits in another process, and sends back the rows that have no equal partner. It
 * only reads, so it can run any number of times.
 *
 * @param columns those that the splits are ranges of
 * @param parts how many splits the tables have
 * @param mostBytes the limit of the rows that it sends back
 */
record ComparisonTask(
    Lent source,
    Lent target,
    List<String> compared,
    boolean rounding,
    List<String> columns,
    int parts,
    int mostBytes,
    List<ComparisonSplit> splits)
    implements Portable<ComparisonTask.Result> {

  /** A whole table, by name. */
  record Lent(Portable<End> end, Portable<Snapshot> snapshot, @Nullable String written)
      implements Portable<Portion> {

    static Lent of(Portion whole) {
      return new Lent(whole.end().lend(), whole.snapshot().lend(), whole.written());
    }

    @Override
    public Portion open(Site site) {
      return Portion.whole(end.open(site), snapshot.open(site), written);
    }
  }

  /** What a task has found, and the splits that it has left. */
  static final class Result implements Serializable {
    private final byte[] source;
    private final byte[] target;

    /** Those whose rows would be too many to send. */
    final List<ComparisonSplit> tooDifferent = new ArrayList<>();

    /** Those for a further task. */
    final List<ComparisonSplit> notReached = new ArrayList<>();

    private Result(Rows source, Rows target) {
      this.source = StoredRows.encode(source);
      this.target = StoredRows.encode(target);
    }

    Rows source() {
      return StoredRows.decode(source);
    }

    Rows target() {
      return StoredRows.decode(target);
    }
  }

  @Override
  public Result open(Site site) {
    Portion from = source.open(site);
    Portion into = target.open(site);
    TablePair pair = TablePair.of(from.end(), into.end(), compared, Set.of(), rounding);
    Unequal rows = new Unequal(pair);
    int done = 0;
    try {
      for (; done < splits.size() && rows.bytes() < mostBytes / 2; done++) {
        ComparisonSplit split = splits.get(done);
        Portion.compare(
            pair,
            from.part(columns, split.source(), parts),
            into.part(columns, split.target(), parts),
            rows);
        rows.keep();
      }
      return rows.result(List.of(), splits.subList(done, splits.size()));
    } catch (TooMany e) {
      // A read that broke off has spoilt the snapshots, so this task ends here.
      return rows.result(List.of(splits.get(done)), splits.subList(done + 1, splits.size()));
    }
  }

  private static final class TooMany extends RuntimeException {}

  /** Gathers the rows of each difference. */
  private final class Unequal implements Findings {
    private final Rows.Builder inSource;
    private final Rows.Builder inTarget;
    private int keptInSource;
    private int keptInTarget;

    Unequal(TablePair pair) {
      inSource = new Rows.Builder(pair.source().schema(), 4096);
      inTarget = new Rows.Builder(pair.target().schema(), 4096);
    }

    @Override
    public void missing(Pairing.Side row) {
      add(row, inSource);
    }

    @Override
    public void changed(Pairing.Side from, Pairing.Side into, List<String> differing) {
      add(from, inSource);
      add(into, inTarget);
    }

    @Override
    public void extra(Pairing.Side row) {
      add(row, inTarget);
    }

    private void add(Pairing.Side row, Rows.Builder rows) {
      row.row().copyRow(rows.bytes());
      rows.endRow(false, null);
      if (bytes() > mostBytes) {
        throw new TooMany();
      }
    }

    long bytes() {
      return (long) inSource.bytes().size() + inTarget.bytes().size();
    }

    /** Marks the end of a split. Only the rows up to the last mark are sent. */
    void keep() {
      keptInSource = inSource.count();
      keptInTarget = inTarget.count();
    }

    Result result(List<ComparisonSplit> tooDifferent, List<ComparisonSplit> notReached) {
      Result result =
          new Result(
              inSource.build().slice(0, keptInSource), inTarget.build().slice(0, keptInTarget));
      result.tooDifferent.addAll(tooDifferent);
      result.notReached.addAll(notReached);
      return result;
    }
  }
}
