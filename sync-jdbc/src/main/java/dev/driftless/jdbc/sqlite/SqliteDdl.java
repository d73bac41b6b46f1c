package dev.driftless.jdbc.sqlite;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.dialect.JooqDdl;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import java.util.UUID;

/** SQLite's column types and temporary tables. */
final class SqliteDdl extends JooqDdl {

  /** A REAL gives back every decimal of so many digits. */
  private static final int EXACT_DIGITS = 15;

  /** Stands in for no type, which jOOQ would write as "", a numeric one. No name can hold a NUL. */
  private static final String NO_TYPE = "\0";

  SqliteDdl() {
    super(
        "SQLITE",
        Sqlite.NAME,
        "(?i)(?!.*\\b(null|unique|primary|check|default|references|collate|as|constraint)\\b)[\\w ]*(\\([\\d, ]+\\))?");
  }

  @Override
  public List<String> createTable(TableName name, TableSchema schema) {
    return super.createTable(name, schema).stream().map(SqliteDdl::withoutStandIns).toList();
  }

  @Override
  public String addColumn(TableName name, TableSchema schema, Column column) {
    return withoutStandIns(super.addColumn(name, schema, column));
  }

  private static String withoutStandIns(String sql) {
    return sql.replace(" \"" + NO_TYPE + "\"", "");
  }

  @Override
  protected boolean canReuse(Column column, TableSchema schema) {
    return !column.type().declaration().isEmpty();
  }

  @Override
  protected String declare(Column column, TableSchema schema) {
    ColumnType type = column.type();
    if (type.database().equals(Sqlite.NAME) && type.declaration().isEmpty()) {
      return NO_TYPE;
    }
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INT16, INT32, INT64 -> "INTEGER";
      case DECIMAL ->
          type.size() > 0
                  && (type.scale() <= 0 ? wholeDigits(type) <= 18 : type.size() <= EXACT_DIGITS)
              ? "NUMERIC" + digits(type)
              : "TEXT";
      case FLOAT32, FLOAT64 -> "REAL";
      case BINARY -> "BLOB";
      case DATE -> "DATE";
      case TIME -> "TIME";
      case TIMESTAMP -> "DATETIME";
      case INSTANT -> "TIMESTAMPTZ";
      case TEXT, UUID, JSON, BITS, OTHER -> "TEXT";
    };
  }

  @Override
  public Target createTemporary(Transaction tx, Target like, boolean keyed) {
    String name = tx.temporaryName();
    String columns = tx.dialect().quote("", like.schema().columnNames());
    tx.afterwards(
        () -> {
          tx.execute("DROP TABLE IF EXISTS temp." + name);
          tx.connection().commit();
        });
    tx.execute(
        "CREATE TEMP TABLE " + name + " AS SELECT " + columns + " FROM " + like.sql() + " LIMIT 0");
    if (keyed) {
      tx.execute("CREATE UNIQUE INDEX temp." + name + "_key ON " + name + " (" + columns + ")");
    }
    return like.in("temp." + name);
  }
}
