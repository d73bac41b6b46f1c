package dev.driftless.jdbc.internal.write;

import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Purpose;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.RowKeys;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Source;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table whose rows are told apart, read and written by its primary key. Keys may come in any
 * database's types. Thread-safe.
 */
public final class KeyedTable {
  /** Below every database's limit on parameters and on the depth of an expression. */
  private static final int VALUES_AT_ONCE = 500;

  private final Relation relation;
  private final Dialect dialect;
  private final TableSchema schema;
  private final Map<TableSchema, TablePlan> plans = new ConcurrentHashMap<>();

  public KeyedTable(Relation relation) {
    this.relation = relation;
    this.dialect = relation.source().database().dialect();
    this.schema = relation.schema();
  }

  /** One of the library's own tables, which is created if it is absent. */
  public static KeyedTable own(Connections database, String home, TableSchema schema) {
    TableName name = new TableName(home, schema.name());
    if (!database.relations(home).containsKey(name.name())) {
      database.create(name, database.dialect().ddl().createTable(name, schema));
    }
    return new KeyedTable(
        database
            .read(tx -> Source.describe(tx, List.of(Source.table(database, name, false))))
            .get(0));
  }

  public Relation relation() {
    return relation;
  }

  public TableSchema schema() {
    return schema;
  }

  private TablePlan plan(TableSchema source) {
    return plans.computeIfAbsent(
        source,
        absent ->
            new TablePlan(
                source,
                Target.of(relation.info(), dialect, relation.sql()),
                WriteOptions.DEFAULT,
                Purpose.CHANGES,
                false));
  }

  private Rows keysOf(Rows rows) {
    int[] positions = schema.key().stream().mapToInt(rows.schema()::indexOf).toArray();
    TableSchema columns = rows.schema().select(positions);
    return rows.project(
        new TableSchema(schema.name(), columns.columns(), columns.columnNames(), true), positions);
  }

  /** For each row, bytes that are equal exactly if the keys are, as this table holds them. */
  public List<byte[]> identities(Rows rows) {
    Rows keys = keysOf(rows);
    int[] all = keys.schema().keyPositions();
    byte[][] identities = new byte[keys.count()][];
    Fitter.Fitted fitted =
        plan(keys.schema())
            .keyFitter
            .fit(keys, (row, fault) -> identities[row] = RowKeys.of(keys.get(row), all));
    for (int i = 0; i < fitted.rows.count(); i++) {
      identities[fitted.position(i)] = RowKeys.of(fitted.rows.get(i), all);
    }
    return Arrays.asList(identities);
  }

  /** A row as this table would hold it, or as it is if it does not fit. */
  public Row asStored(Row row) {
    if (!row.schema().columnNames().stream()
        .allMatch(name -> TablePlan.match(schema.columnNames(), name, row.schema()).isPresent())) {
      return row;
    }
    Rows fitted =
        plan(row.schema())
            .rowFitter
            .fit(Rows.of(row.schema(), List.of(row)), (at, fault) -> {})
            .rows;
    return fitted.isEmpty() ? row : fitted.get(0);
  }

  /** The table's rows that have the keys of these. */
  public Rows read(Transaction tx, Rows rows) {
    return select(tx, rows, schema, query -> query.apply(""));
  }

  /** Their keys alone, as the table spells them. */
  public Rows readKeys(Transaction tx, Rows rows) {
    return select(tx, rows, schema.select(schema.keyPositions()), query -> query.apply(""));
  }

  /** Keeps others from changing the table's rows that have the keys of these. */
  public void lock(Transaction tx, Rows rows) {
    select(tx, rows, schema.select(schema.keyPositions()), dialect.sessions()::lockForUpdate);
  }

  private Rows select(
      Transaction tx, Rows rows, TableSchema wanted, Function<Function<String, Sql>, Sql> locking) {
    Rows given = keysOf(rows);
    TablePlan plan = plan(given.schema());
    Rows keys = plan.keyFitter.fit(given, (row, fault) -> {}).rows;
    List<ColumnInfo> columns = relation.columns(wanted.columnNames());
    Rows.Builder found = new Rows.Builder(wanted, 256);
    int atOnce = Math.max(1, VALUES_AT_ONCE / schema.key().size());
    for (int from = 0; from < keys.count(); from += atOnce) {
      Rows some = keys.slice(from, Math.min(keys.count(), from + atOnce));
      Sql query =
          locking.apply(
              hint -> {
                Sql plain = Sql.select(dialect, columns, relation.sql() + " t" + hint + " WHERE ");
                anyOf(plan.keys.columns(), some, plain);
                return plain;
              });
      Lookups.all(tx, query, columns, wanted).forEach(found::add);
    }
    return found.build();
  }

  /**
   * Keys that differ only in their most varied column make one list, which costs a server far less
   * than a condition for each.
   */
  private void anyOf(List<ColumnInfo> key, Rows keys, Sql query) {
    if (key.size() == 1) {
      Lookups.anyOf(dialect, key, keys, query);
      return;
    }
    int[] varied = {
      IntStream.range(0, key.size())
          .boxed()
          .max(Comparator.comparingInt(i -> groups(keys, new int[] {i}).size()))
          .orElseThrow()
    };
    int[] rest = IntStream.range(0, key.size()).filter(i -> i != varied[0]).toArray();
    String joint = "((";
    for (List<Row> group : groups(keys, rest)) {
      anyOf(key, rest, group.subList(0, 1), query.add(joint));
      anyOf(key, varied, group, query.add(" AND "));
      joint = ") OR (";
    }
    query.add("))");
  }

  private void anyOf(List<ColumnInfo> key, int[] positions, List<Row> rows, Sql query) {
    TableSchema keys = rows.get(0).schema();
    Lookups.anyOf(
        dialect,
        IntStream.of(positions).mapToObj(key::get).toList(),
        Rows.of(keys, rows).project(keys.select(positions), positions),
        query);
  }

  private static Collection<List<Row>> groups(Rows keys, int[] positions) {
    return keys.stream()
        .collect(Collectors.groupingBy(row -> ByteBuffer.wrap(RowKeys.of(row, positions))))
        .values();
  }

  /** Hands on some columns of every row. The transaction can run nothing else meanwhile. */
  public void scan(Transaction tx, TableSchema wanted, Consumer<Rows> pages) {
    List<ColumnInfo> columns = relation.columns(wanted.columnNames());
    Pager pager = new Pager(wanted, PageSize.DEFAULT, pages);
    dialect.read(tx, relation.select(columns), columns, pager);
    pager.flush();
  }

  /** Updates or inserts rows with different keys, and throws if one does not fit. */
  public void upsert(Transaction tx, Rows rows) {
    write(rows, dialect.writer(tx)::upsert);
  }

  /** Like {@link #upsert}, but a row that is absent stays so. */
  public void update(Transaction tx, Rows rows) {
    write(rows, dialect.writer(tx)::update);
  }

  private void write(Rows rows, BiConsumer<Target, Rows> operation) {
    TablePlan plan = plan(rows.schema());
    Rows fitted =
        plan.rowFitter.fit(
                rows,
                (row, fault) -> {
                  throw new SyncException(
                      "Column " + fault.column() + " of " + schema.name() + ": " + fault.message());
                })
            .rows;
    if (!fitted.isEmpty()) {
      operation.accept(plan.target, fitted);
    }
  }
}
