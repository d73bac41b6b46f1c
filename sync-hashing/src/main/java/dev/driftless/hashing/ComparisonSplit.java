package dev.driftless.hashing;

import dev.driftless.core.ColumnType;
import dev.driftless.core.PageSize;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.internal.cluster.KeyRange;
import dev.driftless.core.internal.compare.Pairing;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.internal.read.KeyRanges;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A range of keys, as each of two tables spells it. Each row of either table is in one split. Where
 * the tables sort differently, a row's partner may be in another.
 */
record ComparisonSplit(KeyRange source, KeyRange target) implements Serializable {

  /** The longest start of an index of both tables by which equal keys are in the same range. */
  static List<String> columns(TablePair pair) {
    List<String> longest = List.of();
    for (List<String> one : indexes(pair.source())) {
      for (List<String> other : indexes(pair.target())) {
        int shared = 0;
        while (shared < Math.min(one.size(), other.size())
            && one.get(shared).equals(other.get(shared))
            && areAlike(pair, one.get(shared))) {
          shared++;
        }
        longest = shared > longest.size() ? one.subList(0, shared) : longest;
      }
    }
    return List.copyOf(longest);
  }

  /** How each index starts, as far as that is with columns of the key which can be cut. */
  private static List<List<String>> indexes(End end) {
    List<String> own = end.keyNames();
    return end.relation().info().indexes().stream()
        .filter(TableInfo.Index::plain)
        .map(
            index ->
                index.columns().stream()
                    .takeWhile(own::contains)
                    .map(name -> end.schema().key().get(own.indexOf(name)))
                    .takeWhile(name -> KeyRanges.canCut(end.column(name)))
                    .toList())
        .toList();
  }

  /** Whether two keys of the source can never be one in the target, which no split would see. */
  private static boolean areAlike(TablePair pair, String column) {
    ColumnType from = pair.source().column(column).column().type();
    ColumnType into = pair.target().column(column).column().type();
    return from.kind() != Kind.OTHER
        && Pairing.isKeptApart(from, into)
        && (!pair.rounding() || from.kind().isInteger() || from.equals(into));
  }

  /**
   * Cuts both tables at the bounds of a load of the source, but those that the target cannot use.
   */
  static List<ComparisonSplit> of(List<String> columns, Portion source, Portion target) {
    Rows bounds =
        source.snapshot().read(tx -> source.end().ranges(columns).bounds(tx, PageSize.DEFAULT));
    KeyRanges ranges = target.end().ranges(columns);
    Rows.Builder inSource = new Rows.Builder(bounds.schema(), 256);
    Rows.Builder inTarget = new Rows.Builder(ranges.schema(), 256);
    Row last = null;
    for (Row bound : bounds) {
      Row own = ranges.spell(bound);
      if (own != null && (last == null || follows(own, last, ranges, target))) {
        inSource.add(bound);
        inTarget.add(own);
        last = own;
      }
    }
    List<KeyRange> one = KeyRange.between(inSource.build());
    List<KeyRange> other = KeyRange.between(inTarget.build());
    return IntStream.range(0, one.size())
        .mapToObj(i -> new ComparisonSplit(one.get(i), other.get(i)))
        .toList();
  }

  /**
   * In another collation a bound can come before the last, and a row between them in two ranges.
   */
  private static boolean follows(Row bound, Row last, KeyRanges ranges, Portion target) {
    Sql between = target.rows();
    ranges.restrict(between, bound, last);
    return target.snapshot().read(tx -> Lookups.isEmpty(tx, between));
  }
}
