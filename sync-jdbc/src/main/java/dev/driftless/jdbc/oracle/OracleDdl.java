package dev.driftless.jdbc.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.TextDdl;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Oracle's column types and temporary tables. */
final class OracleDdl extends TextDdl {
  /** An index entry takes about 6,400 bytes in a block of the usual size. */
  private static final int KEY_BYTES = 6000;

  /** VARCHAR2 holds 4,000 bytes, which so many characters cannot exceed. */
  private static final int MOST_CHARACTERS = 1000;

  private static final int MOST_RAW = 2000;

  OracleDdl(Dialect dialect) {
    super(dialect, "[A-Z][A-Z2_]*+(?:\\(\\d+(?:,-?\\d+| BYTE| CHAR)?\\)|" + MORE_WORDS + ")*+");
  }

  @Override
  protected void checkName(String name) {
    if (name.getBytes(UTF_8).length > 128 || name.contains("\"")) {
      throw new IllegalArgumentException(
          "Oracle takes no name of more than 128 bytes, or with a double quote, such as "
              + name
              + ". Rename it in the table's rules");
    }
  }

  /**
   * A table can have only one LONG, a BFILE holds no data, and a key can have neither a LOB nor a
   * zone.
   */
  @Override
  protected boolean canReuse(Column column, TableSchema schema) {
    String declaration = column.type().declaration();
    return !declaration.matches("LONG.*|BFILE")
        && !(schema.key().contains(column.name()) && declaration.matches(".*(LOB|WITH TIME ZONE)"));
  }

  @Override
  protected String declare(Column column, TableSchema schema) {
    ColumnType type = column.type();
    boolean key = schema.key().contains(column.name());
    long share =
        KEY_BYTES
            / Math.max(
                1,
                schema.columns().stream()
                    .filter(
                        other ->
                            schema.key().contains(other.name())
                                && (other.kind().isText() || other.kind() == Kind.BINARY))
                    .count());
    long size = type.size() > 0 ? type.size() : Long.MAX_VALUE;
    return switch (type.kind()) {
      case BOOLEAN -> "NUMBER(1)";
      case INT16 -> "NUMBER(5)";
      case INT32 -> "NUMBER(10)";
      case INT64 -> bigint();
      case DECIMAL ->
          type.size() > 0 && wholeDigits(type) + Math.max(type.scale(), 0) <= 38
              ? "NUMBER" + digits(type)
              : "NUMBER";
      case FLOAT32 -> "BINARY_FLOAT";
      case FLOAT64 -> "BINARY_DOUBLE";
      case TEXT, JSON, BITS, OTHER ->
          key || size <= MOST_CHARACTERS
              ? "VARCHAR2("
                  + Math.min(size, key ? Math.min(MOST_CHARACTERS, share / 4) : size)
                  + " CHAR)"
              : "CLOB";
      case BINARY ->
          key || size <= MOST_RAW
              ? "RAW(" + Math.min(size, key ? Math.min(MOST_RAW, share) : size) + ")"
              : "BLOB";
      case DATE -> "DATE";
      case TIME, UUID -> "VARCHAR2(36 CHAR)";
      case TIMESTAMP -> "TIMESTAMP" + fraction(type, 9);
      case INSTANT ->
          "TIMESTAMP" + fraction(type, 9) + (key ? " WITH LOCAL TIME ZONE" : " WITH TIME ZONE");
    };
  }

  @Override
  public String bigint() {
    return "NUMBER(19)";
  }

  /**
   * A private temporary table can have no key, and making a global one commits. So that is done in
   * a transaction of its own, under a name that no other session has.
   */
  @Override
  public Target createTemporary(Transaction tx, Target like, boolean keyed) {
    Dialect dialect = tx.dialect();
    Target table =
        like.in(
            dialect.quote(
                tx.temporaryName()
                    + "_"
                    + Long.toHexString(ThreadLocalRandom.current().nextLong())));
    String columns = dialect.quote("", like.schema().columnNames());
    apart(
        tx,
        "CREATE GLOBAL TEMPORARY TABLE %s ON COMMIT DELETE ROWS AS SELECT %s FROM %s WHERE 1 = 0"
            .formatted(table.name(), columns, like.sql()));
    tx.afterwards(() -> tx.execute("DROP TABLE " + table.name()));
    if (keyed) {
      apart(tx, "ALTER TABLE " + table.name() + " ADD PRIMARY KEY (" + columns + ")");
    }
    return table;
  }

  private static void apart(Transaction tx, String ddl) {
    tx.execute(
        "DECLARE PRAGMA AUTONOMOUS_TRANSACTION; BEGIN EXECUTE IMMEDIATE "
            + Oracle.literal(ddl)
            + "; END;");
  }
}
