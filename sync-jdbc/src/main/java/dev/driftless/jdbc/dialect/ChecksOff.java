package dev.driftless.jdbc.dialect;

import dev.driftless.core.Rows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Gets past a cycle with the database's checks off, and makes those checks itself. */
public final class ChecksOff implements CycleWriter {
  private final Transaction tx;
  private final RowWriter writer;
  private final String checksOn;
  private final Map<ForeignKey, String> orphansBefore = new HashMap<>();
  private final Set<TableName> deletedFrom = new HashSet<>();

  /** Turns the checks off with one statement, until it is closed with the other. */
  public ChecksOff(Transaction tx, String checksOff, String checksOn) {
    this.tx = tx;
    this.writer = tx.dialect().writer(tx);
    this.checksOn = checksOn;
    tx.execute(checksOff);
  }

  @Override
  public long insert(Target target, Rows rows, boolean onlyAbsent) {
    if (onlyAbsent) {
      return writer.insertAbsent(target, rows);
    }
    writer.insert(target, rows);
    return rows.count();
  }

  @Override
  public Rows orphans(Target target, Rows rows) {
    return Lookups.orphans(tx, target.keys(), target.keysOf(rows));
  }

  @Override
  public long delete(Target keys, Rows rows) {
    if (deletedFrom.add(keys.table().name())) {
      tx.dialect()
          .catalog()
          .referrers(tx, keys.table().name())
          .forEach(key -> orphansBefore.put(key, countOrphans(key)));
    }
    return writer.delete(keys, rows);
  }

  private String countOrphans(ForeignKey key) {
    Dialect dialect = tx.dialect();
    return tx.strings(
            "SELECT COUNT(*) FROM "
                + dialect.quote(key.child())
                + " t WHERE "
                + key.orphaned(dialect, dialect.quote(key.parent())))
        .get(0);
  }

  @Override
  public void complete() {
    orphansBefore.forEach(
        (key, before) -> {
          if (Long.parseLong(countOrphans(key)) > Long.parseLong(before)) {
            throw new RowFault(
                Fault.of(Fault.Cause.FOREIGN_KEY, "23503", key.child() + " still refers to a row"));
          }
        });
  }

  @Override
  public void close() {
    tx.execute(checksOn);
  }
}
