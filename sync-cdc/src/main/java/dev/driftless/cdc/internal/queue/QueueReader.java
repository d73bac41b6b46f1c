package dev.driftless.cdc.internal.queue;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.ChangedKeys;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.cdc.internal.Moment;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.Origin;
import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Rows;
import dev.driftless.core.Run;
import dev.driftless.core.Scan;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Mapping;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Storage;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.read.Relation;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queries about one queue and its table. */
public final class QueueReader {
  private final QueueTable queue;
  private final ChangedKeys changed;
  private final Dialect dialect;
  private final TableSchema schema;
  private final List<ColumnInfo> columns;
  private final int[] positions;
  private final ColumnInfo flags;
  private final @Nullable Capture stamping;
  private final boolean stamped;

  /** Reads the key and the wanted columns, and leaves the others NULL. */
  public QueueReader(QueueTable queue, ChangedKeys changed, TableSchema wanted) {
    this(queue, changed, wanted, null);
  }

  /** With a {@link Stamp} for each row, if there is a capture to tell it. */
  QueueReader(
      QueueTable queue, ChangedKeys changed, TableSchema wanted, @Nullable Capture stamping) {
    this.stamping = stamping;
    this.stamped = stamping != null;
    this.queue = queue;
    this.changed = changed;
    this.dialect = queue.dialect();
    this.schema = queue.source().schema();
    List<String> names =
        schema.columnNames().stream()
            .filter(name -> wanted.columnNames().contains(name) || schema.key().contains(name))
            .toList();
    this.columns = queue.source().columns(names);
    this.flags =
        new ColumnInfo(
            new Column("driftless_flags", ColumnType.of(stamped ? Kind.INT64 : Kind.INT32), false),
            ColumnInfo.Role.PLAIN,
            new Flag(stamped ? Kind.INT64 : Kind.INT32));
    this.positions = names.stream().mapToInt(schema.columnNames()::indexOf).toArray();
  }

  /**
   * Each queued key's row, or its deletion if it is gone or no longer meets the source's condition.
   */
  public Scan changes(Moment moment, Run run) {
    boolean conditional = !queue.source().source().conditions().isEmpty();
    return conditional && run.isShared(schema) ? changesOfItsOwn(moment) : changes(moment);
  }

  private Scan changes(Moment moment) {
    return changes((query, marked) -> moment.scan(query, read(), marked));
  }

  /** The same, as a transaction sees them. It can run nothing else meanwhile. */
  void changes(Transaction tx, Consumer<Rows> pages) {
    changes(
            (query, marked) ->
                rows -> {
                  Pager pager = new Pager(marked, PageSize.DEFAULT, rows);
                  dialect.read(tx, query, read(), pager);
                  pager.flush();
                })
        .read(pages);
  }

  private List<ColumnInfo> read() {
    return Stream.concat(columns.stream(), Stream.of(flags)).toList();
  }

  private Scan changes(BiFunction<Sql, TableSchema, Scan> scan) {
    List<String> names = columns.stream().map(ColumnInfo::name).toList();
    StringJoiner select = new StringJoiner(", ");
    for (ColumnInfo column : columns) {
      select.add(
          column
              .mapping()
              .select((queue.key().contains(column) ? "q." : "t.") + dialect.quote(column.name())));
    }
    select.add(
        "CASE WHEN "
            + changed.notFound(queue)
            + " THEN 1 ELSE 0 END"
            + (stamped ? " + 2 * q.driftless_absent + 8 * q.driftless_last" : ""));
    Sql query =
        new Sql(
            "SELECT "
                + select
                + " FROM "
                + (stamping != null ? stamping.history(queue) : changed.keys(queue))
                + " q"
                + changed.lookUp(queue, queue.source().rows(names), dialect.quote("", names))
                + " ORDER BY "
                + queue.keys("q."));

    TableSchema marked =
        new TableSchema(
            schema.name(), read().stream().map(ColumnInfo::column).toList(), List.of(), false);
    Scan rows = scan.apply(query, marked);
    return pages -> rows.read(page -> pages.accept(unmark(page)));
  }

  /** Cuts off the flags, which end each row and are never NULL. */
  private Rows unmark(Rows page) {
    Rows.Builder rows = new Rows.Builder(schema.select(positions), page.byteCount());
    byte[] data = page.data();
    int width = stamped ? Long.BYTES : Integer.BYTES;
    for (int row = 0; row < page.count(); row++) {
      int from = page.start(row) + Short.BYTES;
      int last = page.start(row + 1) - width;
      long mark = stamped ? Bytes.longAt(data, last) : Bytes.intAt(data, last);
      boolean gone = (mark & 1) == 1;
      long absent = (mark >> 1) & 3;
      rows.beginRow().put(data, from, last - Integer.BYTES - from);
      rows.endRow(
          gone,
          stamped
              ? new Origin("", Stamp.of(mark >> 3, absent == 1 || (absent == 2 && gone)))
              : null);
    }
    return rows.build().widen(schema);
  }

  /** Like {@link #changes}, but a row that only fails the condition is left out. */
  private Scan changesOfItsOwn(Moment moment) {
    Relation relation = queue.source();
    QueueTable unconditional =
        new QueueTable(
            queue.name(),
            new Relation(relation.source().unconditional(), relation.info(), relation.sql()),
            queue.key());
    Scan deletions =
        new QueueReader(unconditional, changed, schema.select(schema.keyPositions()), stamping)
            .changes(moment);
    Scan rows = changes(moment);
    return pages -> {
      deletions.read(page -> pages.accept(page.filter(page::isDeletion)));
      rows.read(page -> pages.accept(page.filter(row -> !page.isDeletion(row))));
    };
  }

  /** Sends a table's rows again, and no deletion for those that its rules leave out. */
  public static void sendAll(Scan rows, TableSchema schema, ChangeSink sink) {
    rows.read(
        page ->
            sink.write(
                page.widen(schema), shaped -> shaped.filter(row -> !shaped.isDeletion(row))));
  }

  /**
   * Whether some row has kept its key since before the queue's entries. A TRUNCATE leaves no such
   * row, as each row after it was inserted.
   */
  boolean hasOlderRow(Transaction tx, Capture capture) {
    return !Lookups.isEmpty(tx, queue.source().sql() + " t WHERE " + capture.notNew(queue));
  }

  long count(Transaction tx) {
    return tx.query("SELECT COUNT(*) FROM " + queue.source().sql(), row -> row.getLong(1)).get(0);
  }

  /** The query's own column of flags, which is only ever read. */
  private record Flag(Kind kind) implements Mapping {
    @Override
    public void read(ResultSet row, int index, Bytes out) throws SQLException {
      out.integerField(kind, row.getLong(index));
    }

    @Override
    public Storage storage(ColumnType source) {
      return Storage.of(kind);
    }

    @Override
    public void bind(PreparedStatement statement, int index, Field value) throws SQLException {
      statement.setLong(index, value.asLong());
    }

    @Override
    public boolean isOrdered() {
      return true;
    }
  }
}
