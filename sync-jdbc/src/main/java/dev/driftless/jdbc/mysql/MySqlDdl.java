package dev.driftless.jdbc.mysql;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.JooqDdl;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** The column types and temporary tables of MySQL and MariaDB. */
final class MySqlDdl extends JooqDdl {
  private static final int MAX_KEY_BYTES = 3072;

  /** What InnoDB must be able to keep in a page of one row, less room for the other columns. */
  private static final int INLINE_BYTES = 6000;

  private static final int MAX_ROW_BYTES = 60_000;

  private final boolean mariaDb;
  private final Consumer<String> nameCheck;

  MySqlDdl(String product, Consumer<String> nameCheck) {
    super(
        product.toUpperCase(Locale.ROOT),
        product,
        "\\w+(\\(\\d+(,\\d+)?\\)|\\((?:'(?:[^'\\\\]|''|\\\\[^'])*+',?)++\\))?( unsigned)?( zerofill)?( COLLATE \\w+)?");
    mariaDb = product.equals(MySql.MARIADB);
    this.nameCheck = nameCheck;
  }

  @Override
  protected void checkName(String name) {
    nameCheck.accept(name);
  }

  @Override
  protected boolean canReuse(Column column, TableSchema schema) {
    if (MySqlLabels.mayBeHidden(column.type().declaration())) {
      return false;
    }
    // A key on a TEXT or BLOB column needs a prefix, which would merge keys that start alike.
    return !schema.key().contains(column.name())
        || !column.type().declaration().matches("\\w*(text|blob|json)\\b.*");
  }

  @Override
  protected String declare(Column column, TableSchema schema) {
    ColumnType type = column.type();
    int mostScale = mariaDb ? 38 : 30;
    return switch (type.kind()) {
      case BOOLEAN -> "tinyint(1)";
      case INT16 -> "smallint";
      case INT32 -> "int";
      case INT64 -> "bigint";
      case DECIMAL ->
          type.size() > 0
                  && type.scale() <= mostScale
                  && wholeDigits(type) + Math.max(type.scale(), 0) <= 65
              ? "decimal" + digits(type)
              : type.size() > 0 && type.scale() <= mostScale
                  ? "decimal(65," + Math.max(type.scale(), 0) + ")"
                  : "decimal(65,30)";
      case FLOAT32 -> "float";
      case FLOAT64 -> "double";
      case BINARY ->
          varying(column, schema, 1).map(length -> "varbinary(" + length + ")").orElse("longblob");
      case DATE -> "date";
      case TIME -> "time" + fraction(type, 6);
      // A TIMESTAMP would end in 2038, so an instant is a DATETIME in UTC.
      case TIMESTAMP, INSTANT -> "datetime" + fraction(type, 6);
      case UUID -> "char(36) COLLATE ascii_bin";
      case JSON -> schema.key().contains(column.name()) ? text(column, schema) : "json";
      case BITS ->
          type.size() > 1 && type.size() <= 64 ? "bit(" + type.size() + ")" : text(column, schema);
      case TEXT, OTHER -> text(column, schema);
    };
  }

  /** In a collation that tells letter case and trailing spaces apart, as the source may. */
  private String text(Column column, TableSchema schema) {
    return varying(column, schema, 4).map(length -> "varchar(" + length + ")").orElse("longtext")
        + (mariaDb ? " COLLATE utf8mb4_nopad_bin" : " COLLATE utf8mb4_0900_bin");
  }

  /** The length of a VARCHAR or VARBINARY, unless the limits on a key or a row rule one out. */
  private static Optional<Integer> varying(Column column, TableSchema schema, int bytesEach) {
    if (schema.key().contains(column.name())) {
      List<Column> key =
          schema.columns().stream().filter(c -> schema.key().contains(c.name())).toList();
      int share = MAX_KEY_BYTES / key.size();
      List<Column> wide = key.stream().filter(c -> bytes(c) > share).toList();
      long room =
          MAX_KEY_BYTES
              - key.stream().filter(c -> bytes(c) <= share).mapToLong(MySqlDdl::bytes).sum();
      return Optional.of(
          (int)
              (Math.min(bytes(column), wide.contains(column) ? room / wide.size() : share)
                  / bytesEach));
    }
    long row =
        schema.columns().stream().mapToLong(MySqlDdl::bytes).filter(bytes -> bytes <= 16_000).sum();
    long inline =
        schema.columns().stream()
            .mapToLong(MySqlDdl::bytes)
            .map(bytes -> bytes < 256 ? bytes : 21)
            .sum();
    boolean fits =
        bytes(column) <= 16_000
            && (bytes(column) < 256 ? inline <= INLINE_BYTES : row <= MAX_ROW_BYTES);
    return fits ? Optional.of(column.type().size()) : Optional.empty();
  }

  private static long bytes(Column column) {
    int size = column.type().size();
    if (!column.kind().isText() && column.kind() != Kind.BINARY) {
      return column.kind() == Kind.DECIMAL || column.kind() == Kind.UUID ? 36 : 8;
    }
    return size <= 0 ? Integer.MAX_VALUE : column.kind() == Kind.BINARY ? size : 4L * size;
  }

  @Override
  public Target createTemporary(Transaction tx, Target like, boolean keyed) {
    Target table = temporary(tx, like);
    String key = "(PRIMARY KEY (" + tx.dialect().quote("", like.schema().columnNames()) + "))";
    tx.execute(create(tx, like, table, keyed ? key : ""));
    return table;
  }

  /** Names a temporary table, and sees that it is dropped in the end. */
  static Target temporary(Transaction tx, Target like) {
    Target table =
        like.in(
            tx.dialect().quote(new TableName(like.table().name().schema(), tx.temporaryName())));
    tx.afterwards(() -> drop(tx, table));
    return table;
  }

  static void drop(Transaction tx, Target table) {
    tx.execute("DROP TEMPORARY TABLE IF EXISTS " + table.sql());
  }

  static String create(Transaction tx, Target like, Target table, String key) {
    return "CREATE TEMPORARY TABLE %s %s ENGINE = InnoDB SELECT %s FROM %s LIMIT 0"
        .formatted(
            table.sql(), key, tx.dialect().quote("", like.schema().columnNames()), like.sql());
  }
}
