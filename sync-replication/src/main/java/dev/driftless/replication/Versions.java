package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.ColumnType;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.write.KeyedTable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The last write of each row that has been in the log. It is an index of the log, and outlives it.
 * Entries are added only when a conflict is possible, or before they are purged, so changes that
 * meet no other cost nothing here on their way. Thread-safe.
 */
final class Versions {
  /** How long a deleted key is remembered at least, for a child that is restored from a backup. */
  private static final int DAYS_REMEMBERED = 30;

  private static final TableSchema TABLE =
      TableSchema.named("driftless_version")
          .column("row_id", Kind.UUID)
          .column("log_id", Kind.INT64)
          .column("source", ColumnType.text(6))
          .column("origin", ColumnType.text(40))
          .column("written", Kind.INT64)
          .column("live", Kind.INT32)
          .column("insert_id", Kind.INT64)
          .column("insert_source", ColumnType.text(6))
          .column("insert_stamp", Kind.INT64)
          .identifiedBy("row_id");

  /** A row's last write. */
  record Version(long id, String source, String origin, long millis, boolean live, Insert insert) {
    Write write(Row row) {
      return new Write(row, origin, Instant.ofEpochMilli(millis));
    }
  }

  /** The write that made a row. */
  record Insert(long id, String source, long stamp) {
    static final Insert UNKNOWN = new Insert(0, Logged.HERE, 0);
  }

  private final KeyedTable table;

  /** The id up to which this host has last forgotten. Guarded by the store's lock. */
  private long swept;

  Versions(Database db) {
    table = KeyedTable.own(db.connections(), db.schemaName(), TABLE);
  }

  /** The versions as of the last entry of the log. */
  Map<RowId, Version> find(Turn turn, Tables tables, Collection<RowId> ids) {
    if (!ids.isEmpty()) {
      catchUp(turn, tables, turn.head.last);
    }
    return read(turn.tx, ids);
  }

  /** The versions as far as they have been brought. */
  Map<RowId, Version> read(Transaction tx, Collection<RowId> ids) {
    Rows.Builder keys = new Rows.Builder(TABLE.select(TABLE.keyPositions()), 32 * ids.size());
    for (RowId id : ids) {
      keys.beginRow().putInt(16).put(id.bytes());
      keys.endRow(false, null);
    }
    Map<RowId, Version> found = new HashMap<>();
    for (Row row : table.read(tx, keys.build())) {
      UUID id = requireNonNull(row.getUuid("row_id"));
      found.put(
          new RowId(id.getMostSignificantBits(), id.getLeastSignificantBits()),
          new Version(
              number(row, "log_id"),
              text(row, "source"),
              text(row, "origin"),
              number(row, "written"),
              number(row, "live") == 1,
              new Insert(
                  number(row, "insert_id"),
                  text(row, "insert_source"),
                  number(row, "insert_stamp"))));
    }
    return found;
  }

  private static long number(Row row, String column) {
    return requireNonNull(row.getLong(column));
  }

  private static String text(Row row, String column) {
    return requireNonNull(row.getString(column));
  }

  /** Adds the entries up to an id. */
  void catchUp(Turn turn, Tables tables, long upTo) {
    if (turn.head.indexed < upTo) {
      turn.log()
          .after(turn.head.indexed)
          .takeWhile(logged -> logged.id() <= upTo)
          .filter(logged -> logged.isNews() && tables.plan.goesUp(logged.entry().table()))
          .forEach(logged -> add(turn, tables, logged));
      turn.head.indexed = upTo;
    }
  }

  private void add(Turn turn, Tables tables, Logged logged) {
    Entry entry = turn.log().load(logged);
    List<RowId> ids = tables.ids(entry.table(), entry.rows());
    Map<RowId, Version> before = read(turn.tx, ids);
    Map<RowId, Version> after = new HashMap<>();
    for (int i = 0; i < ids.size(); i++) {
      Row row = entry.rows().get(i);
      Version old = before.get(ids.get(i));
      long stamp = Entry.stamp(row);
      long millis = entry.millis(row, Turn.millis(logged.id()));

      boolean inserted = Stamp.isInsert(stamp) && !row.isDeletion();
      after.put(
          ids.get(i),
          new Version(
              logged.id(),
              logged.source(),
              entry.origin(),
              millis == 0 && old != null ? old.millis() : millis,
              !row.isDeletion(),
              inserted
                  ? new Insert(logged.id(), logged.source(), stamp)
                  : old == null ? Insert.UNKNOWN : old.insert()));
    }
    put(turn.tx, after);
    turn.progress();
  }

  /**
   * Removes the old deletions up to an id. It reads the whole table, so its bound moves by days.
   */
  void forget(Turn turn, long confirmed) {
    long day = Duration.ofDays(1).toMillis();
    long upTo = Math.min(confirmed, Turn.id((turn.now / day - DAYS_REMEMBERED) * day));
    if (upTo == swept) {
      return;
    }
    swept = upTo;
    String logId = turn.tx.dialect().quote("log_id");
    String old =
        " FROM %s WHERE %s = 0 AND %s <= %s"
            .formatted(table.relation().sql(), turn.tx.dialect().quote("live"), logId, upTo);
    long last = turn.tx.query("SELECT MAX(" + logId + ")" + old, row -> row.getLong(1)).get(0);
    if (last > 0) {
      turn.progress();
      turn.tx.execute("DELETE" + old);
      turn.head.forgotten = Math.max(turn.head.forgotten, last);
    }
  }

  void put(Transaction tx, Map<RowId, Version> versions) {
    table.upsert(
        tx,
        Rows.of(
            TABLE,
            versions.entrySet().stream()
                .map(
                    each -> {
                      Version version = each.getValue();
                      Insert insert = version.insert();
                      return TABLE.row(
                          new UUID(each.getKey().high(), each.getKey().low()),
                          version.id(),
                          version.source(),
                          version.origin(),
                          version.millis(),
                          version.live() ? 1 : 0,
                          insert.id(),
                          insert.source(),
                          insert.stamp());
                    })
                .toList()));
  }
}
