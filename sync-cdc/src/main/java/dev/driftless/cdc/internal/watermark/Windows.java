package dev.driftless.cdc.internal.watermark;

import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.internal.Moment;
import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Rows;
import dev.driftless.core.Run;
import dev.driftless.core.Scan;
import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.read.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The queries for a watermark's rows. Each is one range of one mark, so that an index serves it.
 */
final class Windows {
  private final Relation relation;
  private final Dialect dialect;
  private final List<Mark> marks;

  Windows(Relation relation, List<Mark> marks) {
    this.relation = relation;
    this.dialect = relation.source().database().dialect();
    this.marks = marks;
  }

  /** Conditions that share no row, and together give the window from {@code low}. */
  List<Consumer<Sql>> from(Bounds low) {
    List<Consumer<Sql>> parts = ranges(low, query -> {});
    if (marks.stream().allMatch(mark -> mark.column().column().nullable())) {
      parts.add(query -> marks.forEach(mark -> query.add(" AND " + mark.sql() + " IS NULL")));
    }
    return parts;
  }

  /**
   * Those for the rows that are in the window from {@code low} and not in that from {@code next}.
   */
  List<Consumer<Sql>> leaving(Bounds low, Bounds next) {
    return low.equals(next)
        ? List.of()
        : ranges(
            low,
            query ->
                IntStream.range(0, marks.size())
                    .forEach(i -> marks.get(i).addNotFrom(query, next.get(i))));
  }

  private List<Consumer<Sql>> ranges(Bounds low, Consumer<Sql> also) {
    List<Consumer<Sql>> parts = new ArrayList<>();
    for (int i = 0; i < marks.size(); i++) {
      int own = i;
      parts.add(
          query -> {
            marks.get(own).addFrom(query, low.get(own));
            IntStream.range(0, own)
                .forEach(earlier -> marks.get(earlier).addNotFrom(query, low.get(earlier)));
            also.accept(query);
          });
    }
    return parts;
  }

  /**
   * The rows of some parts, and the deletions of those in them that fail the source's condition,
   * unless they may be another pipeline's.
   */
  Scan scan(Moment moment, List<Consumer<Sql>> parts, Run run) {
    TableSchema schema = relation.schema();
    TableSchema wanted = run.wanted(schema);
    boolean deleting =
        !relation.source().conditions().isEmpty()
            && !schema.key().isEmpty()
            && !run.isShared(schema);
    TableSchema keys = schema.select(schema.keyPositions());
    List<Scan> scans = new ArrayList<>();
    for (Consumer<Sql> part : parts) {
      Scan rows =
          moment.scan(
              query(wanted, relation.filtered(), part),
              relation.columns(wanted.columnNames()),
              wanted);
      scans.add(pages -> rows.read(page -> pages.accept(page.widen(schema))));
      if (deleting) {
        Scan left =
            moment.scan(
                query(keys, relation.filteredOut(), part), relation.columns(schema.key()), keys);
        scans.add(
            pages -> left.read(page -> pages.accept(page.widen(schema).deleting(row -> true))));
      }
    }
    return pages -> scans.forEach(scan -> scan.read(pages));
  }

  /** Just enough of each row of some parts to tell one write from another. */
  void identify(Transaction tx, List<Consumer<Sql>> parts, Consumer<Rows> pages) {
    List<ColumnInfo> key = relation.columns(relation.schema().key());
    List<ColumnInfo> columns =
        Stream.concat(key.stream(), marks.stream().map(Mark::column)).toList();
    TableSchema schema = TableSchema.named("");
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      schema = schema.column("c" + i, columns.get(i).column().type());
      select.add(
          columns
              .get(i)
              .mapping()
              .select(
                  i < key.size()
                      ? dialect.quote(key.get(i).name())
                      : marks.get(i - key.size()).sql()));
    }
    Pager pager = new Pager(schema, PageSize.DEFAULT, pages);
    for (Consumer<Sql> part : parts) {
      Sql query = new Sql("SELECT " + select + " FROM " + relation.named() + " WHERE 1 = 1");
      part.accept(query);
      dialect.read(tx, query, columns, pager);
    }
    pager.flush();
  }

  private Sql query(TableSchema columns, String from, Consumer<Sql> part) {
    Sql query =
        new Sql(
            relation.columns(columns.columnNames()).stream()
                .map(column -> column.mapping().select(dialect.quote(column.name())))
                .collect(joining(", ", "SELECT ", " FROM " + from)));
    part.accept(query);
    return query;
  }
}
