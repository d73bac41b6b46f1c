package dev.driftless.jdbc.postgresql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Constraints;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.ResultSets;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads {@code pg_catalog}. What is declared on a partition counts for its partitioned table. */
final class PgCatalog implements Catalog {

  /** Follows a subquery {@code a(number, name, type, modifier, ...)} down through its domains. */
  private static final String TYPES =
      """
      WITH RECURSIVE a AS (%s),
      under(number, type, modifier) AS (
        SELECT number, type, modifier FROM a
        UNION ALL
        SELECT u.number, d.typbasetype, d.typtypmod
        FROM under u JOIN pg_type d ON d.oid = u.type AND d.typtype = 'd')
      SELECT a.name, a.nullable, a.role, a.sequence, a.loose OR b.typname = 'citext', u.modifier,
        format_type(a.type, a.modifier), format_type(b.oid, -1), format_type(b.oid, u.modifier),
        b.typname, b.typnamespace = CAST('pg_catalog' AS regnamespace), b.typcategory = 'A',
        scale(CAST(CAST(0 AS money) AS numeric))
      FROM a JOIN under u USING (number) JOIN pg_type b ON b.oid = u.type AND b.typtype <> 'd'
      ORDER BY a.number
      """;

  private static final String ATTRIBUTES =
      """
      SELECT attnum AS number, attname AS name, atttypid AS type, atttypmod AS modifier,
        NOT attnotnull AS nullable,
        CASE WHEN attgenerated <> '' THEN 'COMPUTED' WHEN attidentity = 'a' THEN 'FIXED'
          ELSE 'PLAIN' END AS role,
        CASE WHEN attidentity <> '' THEN pg_get_serial_sequence(CAST(CAST(attrelid AS regclass) AS text), attname)
          WHEN atthasdef THEN (
            SELECT min(CAST(CAST(s.seqrelid AS regclass) AS text))
            FROM pg_attrdef f
            JOIN pg_depend d ON d.classid = CAST('pg_attrdef' AS regclass) AND d.objid = f.oid
            JOIN pg_sequence s ON d.refclassid = CAST('pg_class' AS regclass) AND s.seqrelid = d.refobjid
            WHERE f.adrelid = attrelid AND f.adnum = attnum) END AS sequence,
        EXISTS (SELECT FROM pg_collation c WHERE c.oid = attcollation AND NOT c.collisdeterministic) AS loose
      FROM pg_attribute WHERE attrelid = CAST(wanted AS regclass) AND attnum > 0 AND NOT attisdropped
      """;

  private static final String RESULT_COLUMNS =
      """
      SELECT number, name, CAST(CAST(type AS regtype) AS oid) AS type, modifier, true AS nullable,
        CAST('PLAIN' AS text) AS role, CAST(NULL AS text) AS sequence, false AS loose
      FROM unnest(CAST(? AS text[]), CAST(? AS text[]), CAST(? AS int[]))
        WITH ORDINALITY AS c(name, type, modifier, number)
      """;

  /** The table and its partitions, as {@code tree(oid)}. */
  private static final String TREE =
      """
      WITH root(oid) AS (SELECT CAST(CAST(wanted AS regclass) AS oid)),
      tree(oid) AS (SELECT oid FROM root UNION SELECT CAST(relid AS oid) FROM root, pg_partition_tree(oid))
      """;

  private static final String NAMES =
      """
      ARRAY(SELECT CAST(attname AS text) FROM unnest(%s) WITH ORDINALITY n(number, place)
        JOIN pg_attribute ON attrelid = %s AND attnum = number ORDER BY place)
      """;

  private static final String INDEXES =
      TREE
          + """
          SELECT c.relname, i.indisunique OR i.indisexclusion, i.indisprimary AND i.indrelid = root.oid,
            i.indrelid = root.oid AND i.indisvalid AND NOT i.indisexclusion AND i.indexprs IS NULL AND i.indpred IS NULL,
            %s, coalesce(pg_get_expr(i.indexprs, i.indrelid), '')
          FROM root, tree JOIN pg_index i ON i.indrelid = tree.oid JOIN pg_class c ON c.oid = i.indexrelid
          """
              .formatted(
                  NAMES.formatted("(CAST(i.indkey AS int2[]))[0:i.indnkeyatts - 1]", "i.indrelid"));

  private static final String FOREIGN_KEYS =
      TREE
          + """
          SELECT k.conname, cn.nspname, c.relname, %s, pn.nspname, p.relname, %s, k.confdeltype IN ('c', 'n', 'd')
          FROM tree JOIN pg_constraint k ON k.contype = 'f' AND k.conparentid = 0 AND k.%%s = tree.oid
          JOIN pg_class c ON c.oid = coalesce(pg_partition_root(k.conrelid), k.conrelid)
          JOIN pg_class p ON p.oid = coalesce(pg_partition_root(k.confrelid), k.confrelid)
          JOIN pg_namespace cn ON cn.oid = c.relnamespace JOIN pg_namespace pn ON pn.oid = p.relnamespace
          """
              .formatted(
                  NAMES.formatted("k.conkey", "k.conrelid"),
                  NAMES.formatted("k.confkey", "k.confrelid"));

  private static final String CHECKS =
      TREE
          + "SELECT k.conname, %s FROM tree JOIN pg_constraint k ON k.contype = 'c' AND k.conrelid = tree.oid"
              .formatted(NAMES.formatted("k.conkey", "k.conrelid"));

  private static final String FACTS =
      TREE
          + """
          SELECT c.relkind NOT IN ('r', 'p') OR c.relhasrules OR row_security_active(c.oid),
            has_database_privilege(current_database(), 'TEMP'),
            c.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid),
            ARRAY(SELECT DISTINCT CAST(tgname AS text) FROM tree JOIN pg_trigger ON tgrelid = tree.oid
              WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')),
            (SELECT sum(CASE WHEN relpages > 0 AND reltuples > 0
                THEN CAST(reltuples AS float8) / relpages * pg_relation_size(oid) / 8192
                ELSE pg_stat_get_live_tuples(oid) END)
              FROM tree JOIN pg_class USING (oid) WHERE relkind IN ('r', 'm')),
            (SELECT sum(pg_table_size(oid)) FROM tree), row_security_active(c.oid), c.relkind = 'r'
          FROM root JOIN pg_class c USING (oid)
          """;

  static boolean mayCreateTemporaryTables(Transaction tx) {
    return tx.query(
            "SELECT has_database_privilege(current_database(), 'TEMP')", row -> row.getBoolean(1))
        .get(0);
  }

  @Override
  public String defaultSchema(Transaction tx) {
    return tx.strings("SELECT coalesce(current_schema(), 'public')").get(0);
  }

  @Override
  public List<String> schemas(Transaction tx) {
    return tx.strings("SELECT nspname FROM pg_namespace ORDER BY 1");
  }

  @Override
  public Map<String, Sort> relations(Transaction tx, String schema) {
    Map<String, Sort> relations = new TreeMap<>();
    tx.query(
            """
            SELECT relname, CASE WHEN relispartition THEN 'PARTITION'
              WHEN relkind IN ('r', 'p') THEN 'TABLE' ELSE 'VIEW' END
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname = ? AND relkind IN ('r', 'p', 'v', 'm', 'f')
            """,
            row -> Map.entry(row.getString(1), Sort.valueOf(row.getString(2))),
            schema)
        .forEach(relation -> relations.put(relation.getKey(), relation.getValue()));
    return relations;
  }

  /** Reads the current row of a query about the table at some place of a list. */
  private interface Reader<T> {
    T read(int place, ResultSet row) throws SQLException;
  }

  /** Runs a query about the table {@code wanted} for each table, in one statement. */
  private static <T> List<List<T>> forEach(
      Transaction tx, List<TableName> tables, String query, Reader<T> reader) {
    List<List<T>> found = Stream.<List<T>>generate(ArrayList::new).limit(tables.size()).toList();
    if (tables.isEmpty()) {
      return found;
    }
    tx.query(
        "SELECT q.*, CAST(w.place - 1 AS int) AS driftless_place FROM unnest(CAST(? AS text[])) WITH ORDINALITY w(wanted, place), LATERAL ("
            + query
            + " OFFSET 0) q",
        row -> {
          int place = row.getInt("driftless_place");
          return found.get(place).add(reader.read(place, row));
        },
        (Object) tables.stream().map(tx.dialect()::quote).toArray(String[]::new));
    return found;
  }

  @Override
  public TableInfo describe(Transaction tx, TableName table) {
    return describeAll(tx, List.of(table)).get(0);
  }

  @Override
  public List<TableInfo> describeAll(Transaction tx, List<TableName> tables) {
    record Index(TableInfo.Index index, boolean primary) {}
    List<List<ColumnInfo>> columns =
        forEach(tx, tables, TYPES.formatted(ATTRIBUTES), (place, row) -> column(row));
    List<List<Index>> indexes =
        forEach(
            tx,
            tables,
            INDEXES,
            (place, row) -> {
              List<String> indexed = new ArrayList<>(strings(row, 5));
              indexed.addAll(
                  Constraints.mentioned(
                      row.getString(6),
                      columns.get(place).stream().map(ColumnInfo::name).toList()));
              return new Index(
                  new TableInfo.Index(
                      row.getString(1), indexed, row.getBoolean(2), row.getBoolean(4)),
                  row.getBoolean(3));
            });
    List<List<Map.Entry<String, List<String>>>> checks =
        forEach(tx, tables, CHECKS, (place, row) -> Map.entry(row.getString(1), strings(row, 2)));
    List<List<ForeignKey>> foreignKeys =
        forEach(tx, tables, FOREIGN_KEYS.formatted("conrelid"), (place, row) -> foreignKey(row));
    return forEach(
            tx,
            tables,
            FACTS,
            (place, row) ->
                new TableInfo(
                    tables.get(place),
                    columns.get(place),
                    indexes.get(place).stream()
                        .filter(Index::primary)
                        .flatMap(primary -> primary.index().columns().stream())
                        .toList(),
                    !row.getBoolean(3),
                    indexes.get(place).stream().map(Index::index).toList(),
                    foreignKeys.get(place),
                    checks.get(place).stream()
                        .collect(
                            toMap(Map.Entry::getKey, Map.Entry::getValue, (first, last) -> last)),
                    strings(row, 4),
                    traits(row, columns.get(place)),
                    row.getObject(5) == null ? -1 : Math.round(row.getDouble(5)),
                    row.getLong(6)))
        .stream()
        .map(one -> one.get(0))
        .toList();
  }

  private static Set<TableInfo.Trait> traits(ResultSet facts, List<ColumnInfo> columns)
      throws SQLException {
    Set<TableInfo.Trait> traits = EnumSet.noneOf(TableInfo.Trait.class);
    if (facts.getBoolean(1)) {
      traits.add(TableInfo.Trait.NO_BULK);
    }
    if (!facts.getBoolean(2)) {
      traits.add(TableInfo.Trait.NO_STAGE);
    }
    if (facts.getBoolean(7)) {
      traits.add(TableInfo.Trait.ROW_POLICIES);
    }
    if (facts.getBoolean(8)) {
      traits.add(TableInfo.Trait.INHERITABLE);
    }
    if (columns.stream().anyMatch(column -> PgType.of(column).sequence() != null)) {
      traits.add(TableInfo.Trait.SEQUENCES);
    }
    return traits;
  }

  @Override
  public List<ColumnInfo> describe(Transaction tx, String query) {
    record Result(String name, int modifier) {}
    List<Result> results =
        ResultSets.columns(
            tx,
            "SELECT * FROM " + query + " LIMIT 0",
            (result, i) -> new Result(result.getColumnLabel(i), modifier(result, i)));
    String typeOfEach =
        results.stream()
            .map(result -> "CAST(pg_typeof(t." + tx.dialect().quote(result.name()) + ") AS text)")
            .collect(joining(", "));
    // A plain statement, since a question mark in the query is an operator.
    List<String> types =
        tx.call(
            () -> {
              try (Statement statement = tx.connection().createStatement();
                  ResultSet row =
                      statement.executeQuery(
                          "SELECT ARRAY[%s] FROM (SELECT) one LEFT JOIN (SELECT * FROM %s LIMIT 0) t ON true"
                              .formatted(typeOfEach, query))) {
                row.next();
                return strings(row, 1);
              }
            });
    return tx.query(
        TYPES.formatted(RESULT_COLUMNS),
        PgCatalog::column,
        results.stream().map(Result::name).toArray(String[]::new),
        types.toArray(String[]::new),
        results.stream().mapToInt(Result::modifier).toArray());
  }

  private static int modifier(ResultSetMetaData result, int index) throws SQLException {
    int precision = result.getPrecision(index);
    if (precision <= 0 || precision == Integer.MAX_VALUE) {
      return -1;
    }
    return switch (result.getColumnTypeName(index)) {
      case "numeric" -> (precision << 16 | (result.getScale(index) & 0x7ff)) + 4;
      case "varchar", "bpchar" -> precision + 4;
      default -> -1;
    };
  }

  @Override
  public List<ForeignKey> referrers(Transaction tx, TableName table) {
    return forEach(
            tx,
            List.of(table),
            FOREIGN_KEYS.formatted("confrelid"),
            (place, row) -> foreignKey(row))
        .get(0);
  }

  @Override
  public List<TableName> heirs(Transaction tx, TableName table) {
    return tx.query(
        "SELECT nspname, relname FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid AND NOT relispartition"
            + " JOIN pg_namespace n ON n.oid = relnamespace WHERE inhparent = CAST(? AS regclass)",
        row -> new TableName(row.getString(1), row.getString(2)),
        tx.dialect().quote(table));
  }

  @Override
  public String ownRows(Dialect dialect, TableInfo table) {
    return (table.traits().contains(TableInfo.Trait.INHERITABLE) ? "ONLY " : "")
        + dialect.quote(table.name());
  }

  private static ColumnInfo column(ResultSet row) throws SQLException {
    boolean builtIn = row.getBoolean(11);
    String base = builtIn ? row.getString(10) : "";
    // Another database need not have an enum or an extension's type, and text holds either.
    String declaration = builtIn ? row.getString(9) : row.getBoolean(12) ? "text[]" : "text";
    ColumnType type =
        PgType.resolve(base, row.getInt(6), row.getInt(13)).declared(PostgreSql.NAME, declaration);
    return new ColumnInfo(
        new Column(row.getString(1), type, row.getBoolean(2)),
        ColumnInfo.Role.valueOf(row.getString(3)),
        new PgType(
            type, base, row.getString(7), row.getString(8), row.getBoolean(5), row.getString(4)));
  }

  private static ForeignKey foreignKey(ResultSet row) throws SQLException {
    return new ForeignKey(
        row.getString(1),
        new TableName(row.getString(2), row.getString(3)),
        strings(row, 4),
        new TableName(row.getString(5), row.getString(6)),
        strings(row, 7),
        row.getBoolean(8));
  }

  private static List<String> strings(ResultSet row, int index) throws SQLException {
    return List.of((String[]) row.getArray(index).getArray());
  }
}
