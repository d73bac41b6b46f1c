package dev.driftless.jdbc.internal.write;

import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.RowKeys;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Target;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The keys that a unit has brought for one table, in a temporary table. They show a key that comes
 * twice, and the rows that a replacement leaves over.
 */
final class SeenKeys {
  private final Applier applier;
  private final TablePlan plan;
  private final Target seen;

  /** Keys that the table took for others. Their old rows stay. */
  private final Set<ByteBuffer> refused = new HashSet<>();

  SeenKeys(Applier applier, TablePlan plan) {
    this.applier = applier;
    this.plan = plan;
    try {
      this.seen = applier.tx.dialect().ddl().createTemporary(applier.tx, plan.keys, true);
    } catch (PassingFault e) {
      throw e;
    } catch (SyncException e) {
      throw new SyncException(
          "To replace %s, or to load it by a key that may repeat, the user needs the right to create temporary tables. %s"
              .formatted(plan.table.name(), e.getMessage()),
          e);
    }
  }

  /** Notes the keys of a page, and returns it without the rows whose key has come before. */
  Rows claim(Rows rows, Applier.Failures rejects) {
    Fitter.Fitted keys = plan.keyFitter.fit(plan.sourceKeys(rows), (row, fault) -> {});
    BitSet repeated = new BitSet();
    Narrowing.apply(
        applier.tx,
        keys.rows,
        plan.stride,
        some -> {
          applier.writer.insert(seen, some);
          return 0;
        },
        fault -> false,
        (from, to, fault) -> {
          // Any other fault of a key comes again, with its proper text, when its row is written.
          if (fault.cause() == Fault.Cause.UNIQUE) {
            repeated.set(keys.position(from));
            refused.add(
                ByteBuffer.wrap(RowKeys.of(keys.rows.get(from), seen.schema().keyPositions())));
            rejects.at(
                plan,
                rows.get(keys.position(from)),
                Fault.of(
                    fault.cause(),
                    fault.sqlState(),
                    "an earlier row of this load has a key that the target takes for the same"));
          }
        });
    return rows.filter(row -> !repeated.get(row));
  }

  /** Hands on the deletion of each row whose key has not come. */
  void leftOver(TablePlan ofKeys, Consumer<Row> deletions) {
    Dialect dialect = applier.tx.dialect();
    Sql query =
        Sql.select(dialect, plan.keys.columns(), plan.keys.sql() + " t")
            .add(
                " WHERE NOT EXISTS (SELECT 1 FROM "
                    + seen.sql()
                    + " s WHERE "
                    + plan.keys.match(dialect)
                    + ")");
    if (plan.softDelete != null) {
      plan.softDelete.addUnmarked(query.add(" AND "), dialect);
    }
    Pager pages =
        new Pager(
            ofKeys.source,
            PageSize.DEFAULT,
            page ->
                page.stream()
                    .filter(
                        row ->
                            refused.isEmpty()
                                || !refused.contains(
                                    ByteBuffer.wrap(RowKeys.of(row, ofKeys.keyPositions))))
                    .forEach(row -> deletions.accept(row.asDeletion())));
    dialect.read(applier.tx, query, plan.keys.columns(), pages);
    pages.flush();
  }
}
