package dev.driftless.jdbc.mysql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.PassingFault;
import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Constraints;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.GeneratedColumns;
import dev.driftless.jdbc.dialect.ResultSets;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code information_schema}. A schema is what these servers call a database. */
final class MySqlCatalog implements Catalog {
  private static final String OF_TABLES = " WHERE table_schema = ? AND table_name IN (?)";

  private final String product;

  MySqlCatalog(String product) {
    this.product = product;
  }

  @Override
  public String defaultSchema(Transaction tx) {
    return tx.strings("SELECT COALESCE(database(), '')").get(0);
  }

  @Override
  public List<String> schemas(Transaction tx) {
    return tx.strings("SELECT schema_name FROM information_schema.schemata");
  }

  @Override
  public Map<String, Sort> relations(Transaction tx, String schema) {
    if (schema.isEmpty()) {
      throw new IllegalArgumentException(
          "The URL names no database. Add one, or call schema(name)");
    }
    Map<String, Sort> relations = new TreeMap<>();
    tx.query(
            """
            SELECT table_name, table_type LIKE '%VIEW' FROM information_schema.tables
            WHERE table_schema = ? AND table_type NOT IN ('SEQUENCE', 'TEMPORARY')
            """,
            row -> Map.entry(row.getString(1), row.getBoolean(2) ? Sort.VIEW : Sort.TABLE), schema)
        .forEach(relation -> relations.put(relation.getKey(), relation.getValue()));
    return relations;
  }

  @Override
  public TableInfo describe(Transaction tx, TableName table) {
    return describeAll(tx, List.of(table)).get(0);
  }

  @Override
  public List<TableInfo> describeAll(Transaction tx, List<TableName> tables) {
    Map<TableName, TableInfo> found = new HashMap<>();
    tables.stream()
        .collect(groupingBy(TableName::schema, mapping(TableName::name, toList())))
        .forEach(
            (schema, names) ->
                describe(new Some(tx, schema, names))
                    .forEach(table -> found.put(table.name(), table)));
    return tables.stream()
        .map(
            table ->
                Optional.ofNullable(found.get(table))
                    .orElseThrow(() -> new PassingFault("Table " + table + " has just gone")))
        .toList();
  }

  /** Some tables of one schema. */
  private record Some(Transaction tx, String schema, List<String> names) {
    /**
     * Runs a query, and gives the rows for each table. Names are matched again here, as the server
     * may ignore their case.
     *
     * @param query has the table's name last. Each {@code = ?} is for the schema, and an {@code IN
     *     (?)} after it for the names.
     */
    <T> Function<String, List<T>> ask(String query, Transaction.Reader<T> reader) {
      List<String> parameters = new ArrayList<>();
      for (int at = query.indexOf("IN (?)"); at >= 0; at = query.indexOf("IN (?)", at + 1)) {
        parameters.add(schema);
        parameters.addAll(names);
      }
      Map<String, List<T>> rows = new HashMap<>();
      tx.query(
          query.replace("IN (?)", "IN (?" + ", ?".repeat(names.size() - 1) + ")"),
          row ->
              rows.computeIfAbsent(
                      row.getString(row.getMetaData().getColumnCount()), first -> new ArrayList<>())
                  .add(reader.read(row)),
          parameters.toArray());
      return name -> rows.getOrDefault(name, List.of());
    }
  }

  private List<TableInfo> describe(Some some) {
    Set<String> sequenced = new HashSet<>();
    Function<String, List<ColumnInfo>> columns =
        some.ask(
            """
            SELECT column_name, data_type, column_type, is_nullable = 'YES',
              COALESCE(generation_expression, '') <> '', character_set_name, collation_name,
              COALESCE(character_maximum_length, numeric_precision), character_octet_length,
              COALESCE(datetime_precision, numeric_scale, -1), COALESCE(column_default, ''), table_name
            FROM information_schema.columns
            """
                + OF_TABLES
                + " ORDER BY ordinal_position",
            row -> {
              if (MariaDbSequence.in(row.getString(11)).isPresent()) {
                sequenced.add(row.getString(12));
              }
              return column(row);
            });
    Function<String, List<TableInfo.Index>> indexes =
        some.ask(
                "SELECT index_name, column_name, non_unique = 0, sub_part IS NULL AND index_type IN ('BTREE', 'HASH'), table_name"
                    + " FROM information_schema.statistics"
                    + OF_TABLES
                    + " ORDER BY index_name, seq_in_index",
                row ->
                    new TableInfo.Index(
                        row.getString(1),
                        Stream.ofNullable(row.getString(2)).toList(),
                        row.getBoolean(3),
                        row.getBoolean(4) && row.getString(2) != null))
            .andThen(Constraints::joined);
    Function<String, List<ForeignKey>> foreignKeys =
        foreignKeys(
            some,
            "k.table_name",
            "r.constraint_schema = ? AND r.table_name IN (?) WHERE k.table_schema = ? AND k.table_name IN (?)");
    // In MariaDB a constraint's name is unique in its table, and in MySQL in its schema.
    Function<String, List<Map.Entry<String, List<String>>>> checks =
        some.ask(
            "SELECT constraint_name, check_clause, table_name FROM information_schema.check_constraints"
                + (product.equals(MySql.MARIADB)
                    ? " WHERE constraint_schema = ? AND table_name IN (?)"
                    : " JOIN information_schema.table_constraints USING (constraint_schema, constraint_name)"
                        + OF_TABLES),
            row ->
                Map.entry(
                    row.getString(1),
                    Constraints.mentioned(
                        row.getString(2),
                        columns.apply(row.getString(3)).stream().map(ColumnInfo::name).toList())));
    Function<String, List<String>> triggers =
        some.ask(
            "SELECT trigger_name, event_object_table FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table IN (?)",
            row -> row.getString(1));
    Function<String, List<TableInfo>> tables =
        some.ask(
            """
            SELECT e.transactions = 'NO', t.engine IS NULL, COALESCE(table_rows, -1), COALESCE(data_length, -1), table_name
            FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine
            """
                + OF_TABLES,
            row -> {
              String name = row.getString(5);
              Set<TableInfo.Trait> traits = EnumSet.noneOf(TableInfo.Trait.class);
              if (row.getBoolean(1)) {
                traits.add(TableInfo.Trait.NO_TRANSACTIONS);
              }
              if (row.getBoolean(2)) {
                traits.add(TableInfo.Trait.NO_BULK);
              }
              if (sequenced.contains(name)) {
                traits.add(TableInfo.Trait.SEQUENCES);
              }
              return new TableInfo(
                  new TableName(some.schema(), name),
                  columns.apply(name),
                  indexes.apply(name).stream()
                      .filter(index -> index.name().equals("PRIMARY"))
                      .flatMap(index -> index.columns().stream())
                      .toList(),
                  true,
                  indexes.apply(name),
                  foreignKeys.apply(name),
                  checks.apply(name).stream()
                      .collect(
                          toMap(Map.Entry::getKey, Map.Entry::getValue, (first, last) -> last)),
                  triggers.apply(name),
                  traits,
                  row.getLong(3),
                  row.getLong(4));
            });
    return some.names().stream().map(tables).flatMap(List::stream).toList();
  }

  private ColumnInfo column(ResultSet row) throws SQLException {
    String base = row.getString(2).toLowerCase(Locale.ROOT);
    String declared = row.getString(3).replaceFirst(" ?/\\*.*\\*/$", "");
    String charset = Objects.requireNonNullElse(row.getString(6), "");
    boolean unsigned = declared.matches("[^']* unsigned[^']*");
    ColumnType type =
        MySqlType.resolve(
                base,
                unsigned,
                row.getLong(8),
                row.getInt(10) < 0 ? ColumnType.ANY : row.getInt(10))
            .declared(
                product, charset.isEmpty() ? declared : declared + " COLLATE " + row.getString(7));
    return new ColumnInfo(
        new Column(row.getString(1), type, row.getBoolean(4)),
        row.getBoolean(5) ? ColumnInfo.Role.COMPUTED : ColumnInfo.Role.PLAIN,
        new MySqlType(type, base, unsigned, charset, row.getLong(9)));
  }

  /** MariaDB quotes a default that is a literal. MySQL does not, but marks those that are not. */
  @Override
  public Set<String> generated(Transaction tx, TableName table) {
    return tx
        .query(
            "SELECT column_name, extra, COALESCE(column_default, '') FROM information_schema.columns WHERE table_schema = ? AND table_name = ?",
            row ->
                Map.entry(
                    row.getString(1),
                    row.getString(2).matches("(?i).*(auto_increment|generated).*")
                        || (tx.dialect().name().equals(MySql.MARIADB)
                            && GeneratedColumns.isComputed(row.getString(3)))),
            table.schema(),
            table.name())
        .stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  @Override
  public List<ForeignKey> referrers(Transaction tx, TableName table) {
    return foreignKeys(
            new Some(tx, table.schema(), List.of(table.name())),
            "k.referenced_table_name",
            "r.unique_constraint_schema = ? AND r.referenced_table_name IN (?) WHERE k.referenced_table_schema = ? AND k.referenced_table_name IN (?)")
        .apply(table.name());
  }

  /**
   * The condition names the table on both sides, or MariaDB opens every table of the server. It
   * hides the rules from a user with rights on single tables, and such a key is taken to cascade.
   */
  private static Function<String, List<ForeignKey>> foreignKeys(
      Some some, String table, String condition) {
    return some.ask(
            """
            SELECT k.constraint_name, k.table_schema, k.table_name, k.column_name,
              k.referenced_table_schema, k.referenced_table_name, k.referenced_column_name,
              COALESCE(r.delete_rule NOT IN ('RESTRICT', 'NO ACTION'), TRUE), %s
            FROM information_schema.key_column_usage k LEFT JOIN information_schema.referential_constraints r
              ON r.constraint_schema = k.constraint_schema AND r.table_name = k.table_name
              AND r.constraint_name = k.constraint_name AND %s
              AND k.referenced_table_name IS NOT NULL ORDER BY k.ordinal_position
            """
                .formatted(table, condition),
            ForeignKey::read)
        .andThen(ForeignKey::joined);
  }

  @Override
  public List<ColumnInfo> describe(Transaction tx, String query) {
    return ResultSets.columns(tx, "SELECT * FROM " + query + " LIMIT 0", this::resultColumn);
  }

  private ColumnInfo resultColumn(ResultSetMetaData result, int index) throws SQLException {
    String name = result.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    int precision = result.getPrecision(index);
    String base =
        switch (name.replace(" unsigned", "")) {
          // The drivers give these names to tinyint(1), which can hold any small number.
          case "boolean" -> "tinyint";
          case "bit" -> precision <= 1 ? "tinyint" : "bit";
          case "integer" -> "int";
          case "null" -> "text";
          // They call an ENUM a CHAR, too.
          case "char" -> "varchar";
          default -> name.replace(" unsigned", "");
        };
    boolean unsigned = name.endsWith(" unsigned");
    int scale =
        base.equals("decimal")
            ? result.getScale(index)
            : base.matches("float|double") ? ColumnType.ANY : 6;
    ColumnType type = MySqlType.resolve(base, unsigned, precision, scale).declared(product, "");
    return new ColumnInfo(
        new Column(result.getColumnLabel(index), type, true),
        ColumnInfo.Role.PLAIN,
        new MySqlType(type, base, unsigned, "", 0));
  }
}
