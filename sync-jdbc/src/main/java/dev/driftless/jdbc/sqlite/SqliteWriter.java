package dev.driftless.jdbc.sqlite;

import dev.driftless.core.Rows;
import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.RowFault;
import dev.driftless.jdbc.dialect.StatementWriter;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Statements that fail on a conflict, whatever the table says, and at once. */
final class SqliteWriter extends StatementWriter {
  private final Transaction tx;
  private final Map<TableName, List<ForeignKey>> lateReferrers = new HashMap<>();

  SqliteWriter(Transaction tx) {
    super(tx);
    this.tx = tx;
  }

  /** Only where needed, as it also overrides what the table's triggers say. */
  @Override
  protected String verb(String verb, Target target) {
    return target.table().traits().contains(TableInfo.Trait.OWN_CONFLICT_POLICY)
        ? verb + " OR ABORT"
        : verb;
  }

  /** Children under a deferred foreign key would fail the commit, so they are looked for first. */
  @Override
  public long delete(Target keys, Rows rows) {
    if (!tx.strings("PRAGMA defer_foreign_keys").contains("1")
        && tx.strings("PRAGMA foreign_keys").contains("1")) {
      for (ForeignKey key :
          lateReferrers.computeIfAbsent(keys.table().name(), this::lateReferrers)) {
        if (!Lookups.matching(tx, keys, rows, key.referred(tx.dialect())).isEmpty()) {
          throw new RowFault(
              Fault.of(Fault.Cause.FOREIGN_KEY, "23503", key.child() + " still refers to the row"));
        }
      }
    }
    return super.delete(keys, rows);
  }

  private List<ForeignKey> lateReferrers(TableName table) {
    Catalog catalog = tx.dialect().catalog();
    return catalog.referrers(tx, table).stream()
        .filter(
            key ->
                !key.cascades()
                    && catalog
                        .describe(tx, key.child())
                        .traits()
                        .contains(TableInfo.Trait.LATE_CHECKS))
        .toList();
  }

  /** A deferred foreign key would fail the commit, when no row can be blamed any more. */
  @Override
  protected void written(Target target, Rows rows) {
    if (target.table().traits().contains(TableInfo.Trait.LATE_CHECKS)
        && !target.sql().startsWith("temp.")
        && !target.schema().key().isEmpty()
        && !tx.strings("PRAGMA defer_foreign_keys").contains("1")
        && !Lookups.orphans(tx, target.keys(), target.keysOf(rows)).isEmpty()) {
      throw new RowFault(
          Fault.of(Fault.Cause.FOREIGN_KEY, "23503", "FOREIGN KEY constraint failed"));
    }
  }
}
