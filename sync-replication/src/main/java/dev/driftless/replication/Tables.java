package dev.driftless.replication;

import dev.driftless.core.Column;
import dev.driftless.core.Purpose;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.WriterSession;
import dev.driftless.core.internal.Names;
import dev.driftless.core.internal.RowKeys;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.ComparisonForm;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.write.KeyedTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The replicated tables as this node has them. A blind node has none, and can only tell keys apart.
 * Thread-safe.
 */
final class Tables {
  final Plan plan;
  private final Database db;
  private final boolean blind;
  private final Map<String, KeyedTable> local = new ConcurrentHashMap<>();

  Tables(Database db, Plan plan, boolean blind) {
    this.db = db;
    this.plan = plan;
    this.blind = blind;
  }

  static Relation describe(Database db, String name) {
    Source source = db.table(name).source();
    Relation relation = source.database().read(tx -> Source.describe(tx, List.of(source))).get(0);
    if (Connections.isOwn(source.name().name())
        || relation.schema().key().isEmpty()
        || !source.name().schema().equals(db.schemaName())) {
      throw new IllegalArgumentException(
          "Table "
              + name
              + " cannot be replicated: that takes a table of the application's, in the node's schema, with a primary key");
    }
    return relation;
  }

  void createMissing() {
    List<String> present = db.tables().stream().map(Table::name).toList();
    List<TableSchema> missing =
        plan.tables().values().stream()
            .map(Plan.Shared::schema)
            .filter(table -> Names.match(present, table.name(), "table").isEmpty())
            .toList();
    try (WriterSession session = JdbcWriter.into(db).createMissingTables().open()) {
      session.prepare(missing, Purpose.CHANGES);
    }
  }

  /** A table by its name at the root. */
  KeyedTable get(String table) {
    KeyedTable known = local.get(table);
    if (known == null) {
      List<String> key = shared(table).schema().key();
      known = new KeyedTable(describe(db, table));
      if (!lower(known.schema().key()).equals(lower(key))) {
        throw new IllegalArgumentException(
            "Table %s has the primary key %s here, and %s at the root"
                .formatted(table, known.schema().key(), key));
      }
      local.put(table, known);
    }
    return known;
  }

  private static Set<String> lower(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
  }

  Plan.Shared shared(String table) {
    Plan.Shared shared = plan.tables().get(table);
    if (shared == null) {
      throw new StartOver("Table " + table + " is not among those that this node knows of");
    }
    return shared;
  }

  /** The names of the application's triggers on a table, in lower case. */
  Set<String> triggers(String table) {
    return lower(
        get(table).relation().info().triggers().stream()
            .filter(name -> !Connections.isOwn(name))
            .toList());
  }

  boolean hasTriggers(String table) {
    return !triggers(table).isEmpty();
  }

  /** The foreign keys through which a table's rows go or change with the deletion of another. */
  List<ForeignKey> cascades(String table) {
    return get(table).relation().info().foreignKeys().stream()
        .filter(ForeignKey::cascades)
        .toList();
  }

  /** The root's name for a table of this node. */
  String nameOf(String localName) {
    return Names.require(plan.tables().keySet(), localName, "replicated table");
  }

  List<RowId> ids(String table, Rows given) {
    Rows rows = Padding.removed(given);
    Plan.Shared shared = plan.tables().get(table);
    if (shared != null && !blind) {
      return RowId.of(table, get(table).identities(rows));
    }
    TableSchema model = shared == null ? rows.schema() : shared.schema();
    int[] key = model.key().stream().mapToInt(rows.schema()::indexOf).toArray();
    List<ComparisonForm> forms =
        IntStream.of(model.keyPositions())
            .mapToObj(i -> new ComparisonForm(model.columns().get(i).kind(), false, false))
            .toList();
    return RowId.of(table, rows.stream().map(row -> identity(row, key, forms)).toList());
  }

  /**
   * A key in the root's kinds, since one database holds as a number or text what another does not.
   */
  private static byte[] identity(Row row, int[] key, List<ComparisonForm> forms) {
    Bytes out = new Bytes(32);
    for (int i = 0; i < key.length; i++) {
      forms.get(i).append(row.field(key[i]), out);
    }
    return out.toArray();
  }

  RowId id(String table, Row row) {
    return ids(table, Rows.of(row.schema(), List.of(row))).get(0);
  }

  /** The rows that refer to one which passes a test. */
  BitSet referring(String table, Rows rows, Predicate<RowId> test) {
    BitSet found = new BitSet();
    for (Plan.Reference reference : shared(table).references()) {
      if (!lower(rows.schema().columnNames()).containsAll(lower(reference.columns()))) {
        continue;
      }
      int[] positions = reference.columns().stream().mapToInt(rows.schema()::indexOf).toArray();
      List<String> key = shared(reference.table()).schema().key();
      List<Column> columns =
          IntStream.range(0, positions.length)
              .mapToObj(
                  i ->
                      new Column(
                          key.get(i), rows.schema().columns().get(positions[i]).type(), true))
              .toList();
      List<RowId> parents =
          ids(
              reference.table(),
              rows.project(new TableSchema(reference.table(), columns, key, true), positions));
      IntStream.range(0, rows.count())
          .filter(i -> !rows.isDeletion(i) && test.test(parents.get(i)))
          .forEach(found::set);
    }
    return found;
  }

  /** Rows under this node's name and the root's key, whatever their sender has called them. */
  Rows local(String table, Rows rows) {
    TableSchema sent = rows.schema();
    List<String> key =
        shared(table).schema().key().stream()
            .map(column -> sent.columns().get(sent.indexOf(column)).name())
            .toList();
    return rows.as(
        new TableSchema(get(table).schema().name(), sent.columns(), key, sent.keyEnforced()));
  }

  /** Whether writing one row over the other would change nothing. */
  boolean isSame(String table, Row row, Row other) {
    if (row.isDeletion() || other.isDeletion()) {
      return row.isDeletion() == other.isDeletion();
    }
    Row left = blind ? row : get(table).asStored(row);
    Row right = blind ? other : get(table).asStored(other);
    List<String> columns = left.schema().columnNames();
    return lower(right.schema().columnNames()).containsAll(lower(columns))
        && Arrays.equals(
            RowKeys.of(left, IntStream.range(0, columns.size()).toArray()),
            RowKeys.of(right, columns.stream().mapToInt(right.schema()::indexOf).toArray()));
  }

  /** Whether a row is another, and has further columns. */
  boolean isWider(String table, Row row, Row other) {
    Set<String> narrow = lower(other.schema().columnNames());
    List<String> columns = row.schema().columnNames();
    int[] shared =
        IntStream.range(0, columns.size())
            .filter(i -> narrow.contains(columns.get(i).toLowerCase(Locale.ROOT)))
            .toArray();
    return shared.length < columns.size()
        && isSame(
            table,
            Rows.of(row.schema(), List.of(row)).project(row.schema().select(shared), shared).get(0),
            other);
  }

  /** A row whose schema has the root's key, whatever its sender has said. */
  Row keyed(String table, Row row) {
    return Rows.of(row.schema(), List.of(row))
        .as(row.schema().identifiedBy(shared(table).schema().key().toArray(String[]::new)))
        .get(0);
  }
}
