package dev.driftless.jdbc.internal.write;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.Column;
import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.RowKeys;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableName;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the deletions of a cycle that a remaining row refers to. A statement that deletes them all
 * together cannot tell which they are.
 */
final class Referrers {
  private static final PageSize KEYS_AT_ONCE = new PageSize(50, 1 << 20);

  /** The keys that are to be deleted from one table. */
  private record Going(List<ColumnInfo> columns, Set<ByteBuffer> keys) {}

  private final Applier applier;
  private final Trial trial;
  private final Map<TableName, Going> going = new HashMap<>();

  private Referrers(Applier applier, Trial trial) {
    this.applier = applier;
    this.trial = trial;
  }

  /** Fails those deletions in the trial. */
  static void check(Applier applier, List<Held.Queue> deletions, Trial trial) {
    Referrers referrers = new Referrers(applier, trial);
    deletions.forEach(referrers::note);
    deletions.forEach(referrers::check);
    trial.stopIfFailed();
  }

  private void note(Held.Queue queue) {
    TablePlan plan = queue.plan;
    Going rows =
        going.computeIfAbsent(
            plan.table.name(), name -> new Going(plan.keys.columns(), new HashSet<>()));
    trial.forEach(queue, page -> page.forEach(row -> rows.keys().add(plan.identity(row))));
  }

  private void check(Held.Queue queue) {
    TablePlan plan = queue.plan;
    for (ForeignKey key : applier.graph().referrers(applier.tx, plan)) {
      trial.forEach(
          queue,
          page -> {
            Rows keys = plan.keyFitter.fit(plan.sourceKeys(page), (row, fault) -> {}).rows;
            if (!keys.isEmpty()) {
              KEYS_AT_ONCE.cut(keys, some -> check(plan, key, some));
            }
          });
    }
  }

  /** Reads each of the keys beside the key of each of its children. */
  private void check(TablePlan plan, ForeignKey key, Rows keys) {
    Dialect dialect = applier.tx.dialect();
    Going children = going.getOrDefault(key.child(), new Going(List.of(), Set.of()));
    List<ColumnInfo> both =
        Stream.concat(plan.keys.columns().stream(), children.columns().stream()).toList();
    int width = plan.keys.columns().size();
    String select =
        IntStream.range(0, both.size())
            .mapToObj(
                i ->
                    both.get(i)
                        .mapping()
                        .select((i < width ? "t." : "c.") + dialect.quote(both.get(i).name())))
            .collect(joining(", "));
    Sql query =
        new Sql(
            "SELECT %s FROM %s t JOIN %s c ON %s WHERE "
                .formatted(
                    select,
                    plan.keys.sql(),
                    dialect.quote(key.child()),
                    key.join(dialect, "c", "t")));
    Lookups.anyOf(dialect, plan.keys.columns(), keys, query);

    List<Column> columns =
        IntStream.range(0, both.size())
            .mapToObj(i -> new Column("c" + i, both.get(i).column().type(), true))
            .toList();
    int[] parent = IntStream.range(0, width).toArray();
    int[] child = IntStream.range(width, both.size()).toArray();
    Pager pages =
        new Pager(
            new TableSchema("", columns, List.of(), false),
            PageSize.DEFAULT,
            page ->
                trial.at(
                    plan,
                    page.filter(
                            i ->
                                !children
                                    .keys()
                                    .contains(ByteBuffer.wrap(RowKeys.of(page.get(i), child))))
                        .project(plan.keys.readSchema(), parent)));
    dialect.read(applier.tx, query, both, pages);
    pages.flush();
  }
}
