package dev.driftless.jdbc.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.JooqDdl;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import java.util.UUID;

/** PostgreSQL's column types and temporary tables. */
final class PgDdl extends JooqDdl {

  PgDdl() {
    super(
        "POSTGRES",
        PostgreSql.NAME,
        "\"?[a-z][a-z0-9_]*\"?(?:\\(\\d+(,-?\\d+)?\\)|" + MORE_WORDS + ")*+(\\[])?");
  }

  @Override
  protected void checkName(String name) {
    if (name.getBytes(UTF_8).length > 63) {
      throw new IllegalArgumentException(
          "PostgreSQL would cut the name " + name + " to 63 bytes. Rename it in the table's rules");
    }
  }

  @Override
  protected String declare(Column column, TableSchema schema) {
    ColumnType type = column.type();
    boolean sized = type.size() > 0 && type.size() <= 10_485_760;
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INT16 -> "smallint";
      case INT32 -> "integer";
      case INT64 -> "bigint";
      case DECIMAL ->
          sized && wholeDigits(type) + Math.max(type.scale(), 0) <= 1000
              ? "numeric" + digits(type)
              : "numeric";
      case FLOAT32 -> "real";
      case FLOAT64 -> "double precision";
      case TEXT -> sized ? "varchar(" + type.size() + ")" : "text";
      case BINARY -> "bytea";
      case DATE -> "date";
      case TIME -> "time" + fraction(type, 6);
      case TIMESTAMP -> "timestamp" + fraction(type, 6);
      case INSTANT -> "timestamptz" + fraction(type, 6);
      case UUID -> "uuid";
      // A json column has no equality, and so cannot be in a key.
      case JSON -> schema.key().contains(column.name()) ? "text" : "json";
      case BITS -> sized ? "bit(" + type.size() + ")" : "varbit";
      case OTHER -> "text";
    };
  }

  @Override
  public List<String> storeUncompressed(TableName name, String column) {
    Dialect sql = new PostgreSql();
    return List.of(
        "ALTER TABLE " + sql.quote(name) + " ALTER " + sql.quote(column) + " SET STORAGE EXTERNAL");
  }

  @Override
  public Target createTemporary(Transaction tx, Target like, boolean keyed) {
    Target table = like.in("pg_temp." + tx.temporaryName());
    String columns = tx.dialect().quote("", like.schema().columnNames());
    tx.execute(
        create(tx, like, table)
            + (keyed ? "; ALTER TABLE " + table.sql() + " ADD PRIMARY KEY (" + columns + ")" : ""));
    return table;
  }

  static String create(Transaction tx, Target like, Target table) {
    String columns = tx.dialect().quote("", like.schema().columnNames());
    return "CREATE TEMP TABLE IF NOT EXISTS %s ON COMMIT DROP AS SELECT %s FROM %s WITH NO DATA"
        .formatted(table.sql(), columns, like.sql());
  }
}
