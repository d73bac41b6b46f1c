package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.people;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A source table whose rows are in key order, with a split for every two of them. */
final class FakeTable implements TableLoad {
  /** The position of the first row of each range that was read. */
  final List<Integer> reads = new CopyOnWriteArrayList<>();

  volatile List<Row> rows;
  volatile Set<String> parents = Set.of();
  volatile Consumer<Integer> beforeRead = first -> {};
  volatile List<String> columnsAskedFor;
  private final TableSchema schema;

  FakeTable(TableSchema schema, List<Row> rows) {
    this.schema = schema;
    this.rows = rows;
  }

  static FakeTable of(String name, int count) {
    TableSchema schema = new TableSchema(name, PEOPLE.columns(), PEOPLE.key(), true);
    return new FakeTable(
        schema, people(count).stream().map(row -> schema.row(row.get(0), row.get(1))).toList());
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public String definition() {
    return schema.name();
  }

  @Override
  public Set<String> parents() {
    return parents;
  }

  @Override
  public long estimatedRows() {
    return rows.size();
  }

  @Override
  public Rows bounds() {
    TableSchema key = schema.select(new int[] {0});
    return Rows.of(
        key,
        IntStream.range(0, rows.size() - 1)
            .filter(i -> i % 2 == 1)
            .mapToObj(i -> key.row(rows.get(i).get(0)))
            .toList());
  }

  @Override
  public void read(TableSchema columns, Row after, Row upTo, Consumer<Rows> pages) {
    int first = after == null ? 0 : endOf(after);
    beforeRead.accept(first);
    reads.add(first);
    columnsAskedFor = columns.columnNames();
    Rows range = Rows.of(schema, rows.subList(first, upTo == null ? rows.size() : endOf(upTo)));
    pages.accept(
        range.project(columns, columnsAskedFor.stream().mapToInt(schema::indexOf).toArray()));
  }

  private int endOf(Row bound) {
    return rows.stream().map(row -> row.get(0)).toList().indexOf(bound.get(0)) + 1;
  }
}
