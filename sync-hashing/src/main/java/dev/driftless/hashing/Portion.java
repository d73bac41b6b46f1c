package dev.driftless.hashing;

import dev.driftless.core.Scan;
import dev.driftless.core.internal.cluster.KeyRange;
import dev.driftless.core.internal.compare.Differ;
import dev.driftless.core.internal.compare.Findings;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.internal.read.KeyRanges;
import dev.driftless.jdbc.internal.read.Snapshot;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table that a comparison looks at, as one moment has them.
 *
 * @param written the condition for those that have been written since they were last compared
 * @param range adds the conditions of a key range, if it is not the whole table
 * @param parts how many such portions the table has
 */
record Portion(
    End end, Snapshot snapshot, @Nullable String written, Consumer<Sql> range, int parts) {

  static Portion whole(End end, Snapshot snapshot, @Nullable String written) {
    return new Portion(end, snapshot, written, query -> {}, 1);
  }

  /** One of so many ranges of some columns of the key. */
  Portion part(List<String> columns, KeyRange keys, int ranges) {
    KeyRanges by = end.ranges(columns);
    return new Portion(
        end, snapshot, written, query -> by.restrict(query, keys.after(), keys.upTo()), ranges);
  }

  /** Finds the differences between two portions, reading only the rows that digests leave. */
  static void compare(TablePair pair, Portion source, Portion target, Findings findings) {
    Function<End, String> doubtful =
        findings.wantsSame() ? end -> "" : RangeDigests.narrow(pair, source, target);
    Differ.run(
        pair.pairing(),
        source.scan(doubtful.apply(source.end)),
        target.scan(doubtful.apply(target.end)),
        findings);
  }

  /** What follows FROM for these rows, as {@code t}, with a WHERE clause. */
  Sql rows() {
    Sql rows = new Sql(end.inside());
    range.accept(rows);
    return rows;
  }

  /** The rows that also meet a condition which starts with AND. So few are not worth sorting. */
  Scan scan(String condition) {
    Sql query = end.select(end.inside());
    range.accept(query);
    return end.scan(snapshot, query.add(condition.isEmpty() ? end.order() : condition));
  }

  boolean isEmpty() {
    return snapshot.read(tx -> Lookups.isEmpty(tx, rows()));
  }

  long estimatedRows() {
    TableInfo table = end.relation().info();
    return (table.estimatedRows() > 0 ? table.estimatedRows() : table.estimatedBytes() / 100)
        / parts;
  }
}
