package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.Origin;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.time.Instant;
import java.util.List;

/**
 * A page of changes, in the log or on its way to another node. Each row's {@link Stamp} is the
 * version of its origin. An entry of no table only marks a place.
 *
 * @param table its name at the root
 * @param origin the global name of the node at which the rows were written
 * @param base the id in the receiver's log up to which the sender had its changes. Later ones are
 *     concurrent with these.
 * @param shift what turns the stamps into times of the node that holds the entry
 * @param triggers a hash of the names of the table's own triggers where the rows were written
 * @param ends whether it is the last of a transaction
 */
record Entry(
    Cursor cursor,
    String table,
    String origin,
    long base,
    long shift,
    int triggers,
    int count,
    boolean ends,
    Payload payload) {
  /** The base of rows that a node's foreign keys have changed, after a deletion from its parent. */
  static final long CASCADED = -1;

  /** The base of rows that a node had before it joined. */
  static final long JOINING = 0;

  /** The base of rows whose writer may not have seen what the parent has sent. */
  static final long UNINFORMED = 1;

  /** What the pipelines of a node carry: each row has the entries of one request. */
  private static final TableSchema REQUEST =
      TableSchema.named("change log").column("entries", Kind.BINARY);

  static Entry of(String table, String origin, long base, Rows rows) {
    return new Entry(
        Cursor.after(0),
        table,
        origin,
        base,
        0,
        0,
        rows.count(),
        false,
        new Payload(Padding.removed(rows)));
  }

  static Entry mark(Cursor cursor, boolean ends) {
    return new Entry(cursor, "", "", 0, 0, 0, 0, ends, Payload.none());
  }

  Rows rows() {
    return payload.rows();
  }

  Entry with(Rows rows) {
    return rows.equals(rows())
        ? this
        : new Entry(
            cursor, table, origin, base, shift, triggers, rows.count(), ends, new Payload(rows));
  }

  Entry with(Row row) {
    return with(Rows.of(row.schema(), List.of(row)));
  }

  Entry with(Payload other) {
    return new Entry(cursor, table, origin, base, shift, triggers, count, ends, other);
  }

  Entry at(Cursor place, boolean last) {
    return new Entry(place, table, origin, base, shift, triggers, count, last, payload);
  }

  Entry based(long id) {
    return new Entry(cursor, table, origin, id, shift, triggers, count, ends, payload);
  }

  Entry shifted(long millis) {
    return new Entry(cursor, table, origin, base, shift + millis, triggers, count, ends, payload);
  }

  Entry writtenUnder(int names) {
    return new Entry(cursor, table, origin, base, shift, names, count, ends, payload);
  }

  static long stamp(Row row) {
    return row.origin().map(Origin::version).orElse(0L);
  }

  /**
   * When a row was written, or 0 if that is not known. No write is later than the moment at which
   * it is here.
   */
  long millis(Row row, long arrived) {
    long written = Stamp.millis(stamp(row));
    return written == 0 ? 0 : Math.min(written + shift, arrived);
  }

  Write write(Row row, long arrived) {
    return new Write(row, origin, Instant.ofEpochMilli(millis(row, arrived)));
  }

  WireWriter write(WireWriter out) {
    return cursor
        .write(out)
        .putString(table)
        .putString(origin)
        .putLong(base)
        .putLong(shift)
        .putInt(triggers)
        .putInt(count)
        .putBoolean(ends)
        .putBytes(payload.bytes());
  }

  static Entry read(WireReader in, int maxBytes) {
    return new Entry(
        Cursor.read(in),
        in.nextString(),
        in.nextString(),
        in.nextLong(),
        in.nextLong(),
        in.nextInt(),
        in.nextInt(),
        in.nextBoolean(),
        new Payload(in.nextBytes(), maxBytes));
  }

  /** Entries as one row. */
  static Rows request(List<Entry> entries) {
    WireWriter out = Encoding.begin();
    return Rows.of(
        REQUEST,
        List.of(
            REQUEST.row(
                (Object) out.putList(entries, entry -> entry.write(out)).finishUncompressed())));
  }

  static List<Entry> of(Row request, int maxBytes) {
    WireReader in = Encoding.open(request.field(0).asBytes());
    return in.nextList(() -> read(in, maxBytes));
  }
}
