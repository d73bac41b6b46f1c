package dev.driftless.hashing.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.driftless.core.Column;
import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Rows;
import dev.driftless.core.Scan;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.compare.ReadAhead;
import dev.driftless.core.internal.compare.RowCursor;
import dev.driftless.core.value.Bytes;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Snapshot;
import dev.driftless.jdbc.internal.read.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Reads the records of a hashset from one snapshot, with one query for each table. The database
 * joins each related table to the base and sorts all by the base's key, so a record's related rows
 * are found by equality alone. For one thread at a time.
 */
public final class Records implements AutoCloseable {
  private static final byte[] NOTHING = {};

  /**
   * Some records.
   *
   * @param related gives for a row what its related rows add to the input of its hash
   */
  public record Page(Rows rows, IntFunction<byte[]> related) {
    /** With a text at the end of the input of these rows, unless it is empty. */
    Page adding(String text, IntPredicate which) {
      byte[] more = text.getBytes(UTF_8);
      return text.isEmpty()
          ? this
          : new Page(
              rows,
              row ->
                  which.test(row)
                      ? new Bytes(64).put(related.apply(row)).putByte(0).put(more).toArray()
                      : related.apply(row));
    }
  }

  private final Hashset hashset;
  private final PageSize pageSize;
  private final Dialect dialect;
  private final Snapshot snapshot;

  public Records(Hashset hashset, PageSize pageSize) {
    this.hashset = hashset;
    this.pageSize = pageSize;
    this.dialect = hashset.database().dialect();
    this.snapshot =
        Snapshot.forOneReader(
            hashset.database(),
            Source.tables(hashset.relations().stream().map(Relation::source).toList()));
  }

  Snapshot snapshot() {
    return snapshot;
  }

  /** All records, with NULL in the columns that are not wanted. */
  public Scan scan(TableSchema wanted) {
    return pages ->
        read(
            wanted.columnNames(),
            query -> {},
            page -> pages.accept(page.rows().widen(hashset.schema())));
  }

  /**
   * Reads the key and these columns, which may be nested or hash columns too.
   *
   * @param restriction adds to a WHERE clause about the base table, which goes by its own name
   */
  void read(Collection<String> wanted, Consumer<Sql> restriction, Consumer<Page> pages) {
    Relation base = hashset.base();
    List<String> key = hashset.schema().key();
    TableSchema all = base.schema();
    TableSchema own =
        all.select(
            IntStream.range(0, all.columns().size())
                .filter(
                    i ->
                        wanted.contains(all.columns().get(i).name())
                            || key.contains(all.columns().get(i).name()))
                .toArray());
    List<ColumnInfo> columns = base.columns(own.columnNames());
    Sql query =
        new Sql("SELECT " + select(base, columns) + " FROM " + Joins.table(base) + " WHERE 1 = 1");
    restriction.accept(query);
    if (hashset.members().isEmpty()) {
      ReadAhead.of(snapshot.scan(query, columns, own, pageSize))
          .read(page -> pages.accept(new Page(page.asVerbatim(), row -> NOTHING)));
      return;
    }
    List<RelatedRows> related = new ArrayList<>();
    try {
      for (Hashset.Member member : hashset.members()) {
        RelatedRows rows =
            new RelatedRows(
                hashset, member, hashset.definition().nested() && wanted.contains(member.name()));
        related.add(rows);
        rows.read(snapshot, restriction, pageSize);
      }
      query.add(" ORDER BY " + dialect.quote(dialect.quote(all.name()) + ".", key));
      ReadAhead.of(snapshot.scan(query, columns, own, pageSize))
          .read(page -> join(page, related, pages));
      related.forEach(RelatedRows::requireAllTaken);
    } finally {
      related.forEach(RelatedRows::close);
    }
  }

  /** The select list for columns of a table that goes by its own name. */
  static String select(Relation table, List<ColumnInfo> columns) {
    Dialect dialect = table.source().database().dialect();
    return columns.stream()
        .map(
            column ->
                column
                    .mapping()
                    .select(
                        dialect.quote(table.info().name().name())
                            + "."
                            + dialect.quote(column.name())))
        .collect(joining(", "));
  }

  private void join(Rows page, List<RelatedRows> related, Consumer<Page> pages) {
    List<Column> columns = new ArrayList<>(page.schema().columns());
    hashset.schema().columns().stream()
        .filter(column -> related.stream().anyMatch(rows -> rows.isNestedAs(column.name())))
        .forEach(columns::add);
    TableSchema schema =
        new TableSchema(
            page.schema().name(), columns, page.schema().key(), page.schema().keyEnforced());
    List<byte[]> inputs = new ArrayList<>();
    Pager pager =
        new Pager(
            schema,
            pageSize,
            rows -> {
              List<byte[]> own = inputs.subList(0, rows.count());
              pages.accept(new Page(rows, List.copyOf(own)::get));
              own.clear();
            });
    RowCursor record = new RowCursor(page.schema());
    int[] positions = page.schema().keyPositions();
    Bytes key = new Bytes(32);
    Bytes input = new Bytes(128);
    for (int row = 0; row < page.count(); row++) {
      record.open(page, row);
      key.truncate(0);
      input.truncate(0);
      for (int position : positions) {
        record.copy(position, key);
      }
      related.forEach(rows -> rows.take(key, input));
      inputs.add(input.toArray());
      Bytes out = pager.page().beginRow().put(page.data(), page.start(row) + 2, page.size(row) - 2);
      for (Column nested : columns.subList(page.schema().columns().size(), columns.size())) {
        related.stream()
            .filter(rows -> rows.isNestedAs(nested.name()))
            .forEach(rows -> rows.appendNested(out));
      }
      pager.page().endRow(false, null);
      pager.rowAdded();
    }
    pager.flush();
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
