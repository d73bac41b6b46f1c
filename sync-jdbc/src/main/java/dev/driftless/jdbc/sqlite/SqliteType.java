package dev.driftless.jdbc.sqlite;

import dev.driftless.core.ColumnType;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.Mapping;
import dev.driftless.jdbc.dialect.Storage;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's declared type, which in SQLite is only a preference. Each value is read as what it is:
 * an integer, a real, text or a blob.
 */
record SqliteType(ColumnType type, Affinity affinity) implements Mapping {
  private static final Pattern DIGITS =
      Pattern.compile("\\(\\s*(\\d{1,4})\\s*(?:,\\s*(\\d{1,4})\\s*)?\\)");

  static SqliteType declared(String declaration) {
    String upper = declaration.toUpperCase(Locale.ROOT);
    Affinity affinity = Affinity.of(upper);
    ColumnType type =
        switch (affinity) {
          case INTEGER -> ColumnType.of(Kind.INT64);
          case REAL -> ColumnType.of(Kind.FLOAT64);
          case TEXT -> ColumnType.of(Kind.TEXT);
          case NONE -> ColumnType.of(upper.isEmpty() ? Kind.TEXT : Kind.BINARY);
          case NUMERIC -> intended(upper);
        };
    return new SqliteType(type.declared(Sqlite.NAME, declaration), affinity);
  }

  /** A column without a type, whose values seen so far have these storage classes. */
  static SqliteType holding(Set<String> classes) {
    Kind kind = Kind.TEXT;
    if (classes.equals(Set.of("INTEGER", "FLOAT"))) {
      kind = Kind.DECIMAL;
    } else if (classes.size() == 1) {
      kind = declared(classes.iterator().next()).type.kind();
    }
    return new SqliteType(ColumnType.of(kind).declared(Sqlite.NAME, ""), Affinity.NONE);
  }

  /** What a name that SQLite does not know tells about the values. */
  private static ColumnType intended(String declaration) {
    Matcher digits = DIGITS.matcher(declaration);
    return switch (declaration.replaceFirst("\\s*\\(.*", "")) {
      case "NUMERIC", "DECIMAL", "DEC", "NUMBER", "NUM", "MONEY" ->
          digits.find()
              ? ColumnType.decimal(
                  Integer.parseInt(digits.group(1)),
                  digits.group(2) == null ? 0 : Integer.parseInt(digits.group(2)))
              : ColumnType.of(Kind.DECIMAL);
      case "BOOLEAN", "BOOL" -> ColumnType.of(Kind.BOOLEAN);
      case "DATE" -> ColumnType.of(Kind.DATE);
      case "TIME" -> ColumnType.of(Kind.TIME);
      case "DATETIME", "TIMESTAMP" -> ColumnType.of(Kind.TIMESTAMP);
      case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" -> ColumnType.of(Kind.INSTANT);
      case "BINARY", "VARBINARY", "BYTEA" -> ColumnType.of(Kind.BINARY);
      default -> ColumnType.of(Kind.TEXT);
    };
  }

  /** Whether values that differ here still differ when they are read as the column's kind. */
  boolean keepsKeysApart() {
    return affinity == Affinity.INTEGER || affinity == Affinity.TEXT || type.kind() == Kind.BINARY;
  }

  @Override
  public void read(ResultSet row, int index, Bytes out) throws SQLException {
    Object value = row.getObject(index);
    if (value == null) {
      out.nullField();
    } else if (value instanceof String text
        && text.indexOf(0xfffd) >= 0
        && !isUtf16(row.getBytes(index), text)) {
      // SQLite does not check text, and the driver has replaced what is not UTF-8.
      int start = out.beginField(Kind.TEXT, type.kind());
      out.put(row.getBytes(index)).endField(start);
    } else {
      Object wide = value instanceof Integer number ? (Object) number.longValue() : value;
      Values.write(wide, Values.kindOf(wide), type.kind(), out);
    }
  }

  private static boolean isUtf16(byte[] stored, String text) {
    return text.equals(new String(stored, java.nio.charset.StandardCharsets.UTF_16LE))
        || text.equals(new String(stored, java.nio.charset.StandardCharsets.UTF_16BE));
  }

  @Override
  public Storage storage(ColumnType source) {
    return affinity.storage(source.kind());
  }

  @Override
  public void bind(PreparedStatement statement, int index, Field value) throws SQLException {
    if (value.isNull()) {
      statement.setNull(index, Types.NULL);
      return;
    }
    switch (value.kind()) {
      case BOOLEAN, INT16, INT32, INT64 -> statement.setLong(index, value.asLong());
      case FLOAT32, FLOAT64 -> statement.setDouble(index, value.asDouble());
      case BINARY -> statement.setBytes(index, value.asBytes());
      default -> statement.setString(index, Values.text(value));
    }
  }

  /** The catalog does not give a column's collation, which may be NOCASE or RTRIM. */
  @Override
  public Optional<String> exactForm(String value) {
    return affinity == Affinity.INTEGER ? Optional.empty() : Optional.of(value + " COLLATE BINARY");
  }

  @Override
  public boolean isOrdered() {
    return true;
  }
}
