package dev.driftless.jdbc.h2;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.dialect.JooqDdl;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.StringJoiner;
import java.util.UUID;

/** H2's column types and temporary tables. */
final class H2Ddl extends JooqDdl {

  H2Ddl() {
    super(
        "H2",
        H2.NAME,
        "[A-Z_]++(?:\\([\\w, ]+\\)|\\((?:'(?:[^']|'')*+'(?:, )?)++\\)|" + MORE_WORDS + ")*+");
  }

  @Override
  protected String declare(Column column, TableSchema schema) {
    ColumnType type = column.type();
    boolean sized = type.size() > 0 && type.size() <= 1_000_000;
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INT16 -> "SMALLINT";
      case INT32 -> "INTEGER";
      case INT64 -> "BIGINT";
      case DECIMAL -> sized ? "NUMERIC" + digits(type) : "DECFLOAT";
      case FLOAT32 -> "REAL";
      case FLOAT64 -> "DOUBLE PRECISION";
      // H2 counts a character beyond the basic plane twice.
      case TEXT -> sized ? "VARCHAR(" + 2 * type.size() + ")" : "VARCHAR";
      case BINARY -> sized ? "VARBINARY(" + type.size() + ")" : "VARBINARY";
      case DATE -> "DATE";
      case TIME -> "TIME" + fraction(type, 9);
      case TIMESTAMP -> "TIMESTAMP" + fraction(type, 9);
      case INSTANT -> "TIMESTAMP" + fraction(type, 9) + " WITH TIME ZONE";
      case UUID -> "UUID";
      case JSON -> "JSON";
      case BITS, OTHER -> "VARCHAR";
    };
  }

  @Override
  public Target createTemporary(Transaction tx, Target like, boolean keyed) {
    Target table = like.in(tx.temporaryName());
    StringJoiner parts = new StringJoiner(", ");
    like.columns()
        .forEach(
            column ->
                parts.add(
                    tx.dialect().quote(column.name())
                        + " "
                        + column.column().type().declaration()));
    if (keyed) {
      parts.add("PRIMARY KEY (" + tx.dialect().quote("", like.schema().columnNames()) + ")");
    }
    tx.afterwards(() -> tx.execute("DROP TABLE IF EXISTS " + table.sql()));
    tx.execute(
        "CREATE CACHED LOCAL TEMPORARY TABLE " + table.sql() + " (" + parts + ") TRANSACTIONAL");
    return table;
  }
}
