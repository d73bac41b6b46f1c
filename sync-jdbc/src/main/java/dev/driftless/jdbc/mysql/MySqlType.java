package dev.driftless.jdbc.mysql;

import dev.driftless.core.ColumnType;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Conversions;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.JsonLimits;
import dev.driftless.jdbc.dialect.Limit;
import dev.driftless.jdbc.dialect.Mapping;
import dev.driftless.jdbc.dialect.NumberLimits;
import dev.driftless.jdbc.dialect.Storage;
import dev.driftless.jdbc.dialect.TextLimits;
import dev.driftless.jdbc.dialect.TimeLimits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A column's type. Dates, decimals and bits are read as the server's own text, because the drivers
 * turn some into NULL, a boolean, or the JVM's zone.
 *
 * @param base the type's name in lower case, without a length or attributes
 * @param charset that of a text column, else empty
 * @param octets the most bytes of a text or binary column
 */
record MySqlType(ColumnType type, String base, boolean unsigned, String charset, long octets)
    implements Mapping {
  private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
  private static final long MAX_TIME = (838 * 3600L + 59 * 60 + 60) * 1_000_000 - 1;

  static MySqlType of(ColumnInfo column) {
    return (MySqlType) column.mapping();
  }

  /** The portable type of a column that has this length or precision, and this scale. */
  static ColumnType resolve(String base, boolean unsigned, long length, int scale) {
    int size = length > 0 && length <= 65_535 ? (int) length : ColumnType.ANY;
    return switch (base) {
      case "tinyint", "year" -> ColumnType.of(Kind.INT16);
      case "smallint" -> ColumnType.of(unsigned ? Kind.INT32 : Kind.INT16);
      case "mediumint" -> ColumnType.of(Kind.INT32);
      case "int" -> ColumnType.of(unsigned ? Kind.INT64 : Kind.INT32);
      case "bigint" -> unsigned ? ColumnType.decimal(20, 0) : ColumnType.of(Kind.INT64);
      case "decimal" -> ColumnType.decimal(size, scale);
      case "float" -> ColumnType.of(Kind.FLOAT32, ColumnType.ANY, scale);
      case "double" -> ColumnType.of(Kind.FLOAT64, ColumnType.ANY, scale);
      case "bit" ->
          size == 1 ? ColumnType.of(Kind.BOOLEAN) : ColumnType.of(Kind.BITS, size, ColumnType.ANY);
      case "char" -> ColumnType.paddedText(size);
      case "varchar", "enum", "set" -> ColumnType.text(size);
      case "tinytext", "text", "mediumtext", "longtext" -> ColumnType.of(Kind.TEXT);
      case "binary", "varbinary" -> ColumnType.of(Kind.BINARY, size, ColumnType.ANY);
      case "date" -> ColumnType.of(Kind.DATE);
      case "time" -> ColumnType.of(Kind.TIME, ColumnType.ANY, scale);
      case "datetime" -> ColumnType.of(Kind.TIMESTAMP, ColumnType.ANY, scale);
      case "timestamp" -> ColumnType.of(Kind.INSTANT, ColumnType.ANY, scale);
      case "uuid" -> ColumnType.of(Kind.UUID);
      case "json" -> ColumnType.of(Kind.JSON);
      default ->
          ColumnType.of(
              base.matches(".*blob|geom.*|.*point|.*linestring|.*polygon|vector")
                  ? Kind.BINARY
                  : Kind.OTHER);
    };
  }

  @Override
  public String select(String column) {
    return switch (type.kind()) {
      case BOOLEAN, INT16 -> column + " + 0";
      // The text of a FLOAT has only six digits, and that of a DOUBLE(8,2) only two decimals.
      case FLOAT32, FLOAT64 -> column + " * 1e0";
      case BITS -> "LPAD(BIN(" + column + " + 0), " + type.size() + ", '0')";
      case DECIMAL, DATE, TIME, TIMESTAMP, INSTANT, UUID, OTHER -> "CONCAT(" + column + ")";
      default -> column;
    };
  }

  @Override
  public void read(ResultSet row, int index, Bytes out) throws SQLException {
    MySqlReader.of(type.kind()).read(row, index, type.kind(), out);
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
      case DECIMAL, BITS ->
          statement.setBigDecimal(
              index,
              (BigDecimal)
                  Conversions.convert(
                      Values.readPresent(value), value.kind(), Kind.DECIMAL, false));
      case BINARY -> statement.setBytes(index, value.asBytes());
      case INSTANT -> statement.setString(index, Values.text(value).replace("+00:00", ""));
      default -> statement.setString(index, Values.text(value));
    }
  }

  @Override
  public Storage storage(ColumnType source) {
    Kind kind = type.kind();
    boolean same =
        source.database().equals(type.database())
            && source.declaration().equals(type.declaration());
    return switch (kind) {
      case INT16, INT32, INT64 -> Storage.of(kind, range());
      case DECIMAL ->
          Storage.of(
              kind,
              NumberLimits.finite(),
              NumberLimits.scale(type.scale()),
              NumberLimits.wholeDigits(type));
      case FLOAT32, FLOAT64 ->
          Storage.of(
              kind,
              NumberLimits.finite(),
              NumberLimits.noNegativeZero(),
              decimals().when(type.scale() >= 0 && !same));
      case BITS -> Storage.of(kind, NumberLimits.bits(type.size(), source));
      case TEXT ->
          Storage.of(
              kind,
              TextLimits.padding(source, 0).when(type.padded()),
              TextLimits.characters(
                  base.endsWith("text") ? (int) Math.min(octets, Integer.MAX_VALUE) : type.size(),
                  source),
              TextLimits.bytes(octets).when(base.endsWith("text") && isUtf8()),
              TextLimits.without(0xf0, 0xff, "four-byte characters")
                  .when(isUtf8() && !charset.equals("utf8mb4")),
              notReplacedInCp932().when(charset.equals("cp932")),
              base.equals("enum") || base.equals("set")
                  ? MySqlLabels.limit(type.declaration(), same)
                  : Limit.NONE);
      case BINARY ->
          Storage.of(
              kind,
              base.equals("binary")
                  ? TextLimits.exactBytes(type.size())
                  : TextLimits.bytes(octets).when(octets > 0),
              geometry().when(!base.matches(".*binary|.*blob|vector")));
      case TIME ->
          Storage.of(kind, TimeLimits.fraction(type.scale()), TimeLimits.time(-MAX_TIME, MAX_TIME));
      case DATE ->
          MySqlDates.storage(
              Storage.of(kind, TimeLimits.days(FIRST_DAY, LAST_DAY, false)), source, 0);
      case TIMESTAMP, INSTANT ->
          MySqlDates.storage(
              Storage.of(
                  Kind.TIMESTAMP,
                  TimeLimits.fraction(type.scale()),
                  TimeLimits.days(FIRST_DAY, LAST_DAY, false)),
              source,
              type.scale());
      // A document may hold a DECIMAL, whose text the server reads back as a double.
      case JSON ->
          Storage.of(
              kind, same ? JsonLimits.shortNumbers() : JsonLimits.distinctKeysAndShortNumbers());
      default -> Storage.of(kind);
    };
  }

  private Limit range() {
    if (base.equals("year")) {
      // The server reads 1 to 99 as years of this century or the last.
      return Limit.of(
          value -> value.asLong() == 0 || (value.asLong() >= 1901 && value.asLong() <= 2155),
          Misfit.OUT_OF_RANGE,
          "the column holds the years 1901 to 2155");
    }
    int bits = List.of("tinyint", "smallint", "mediumint", "int").indexOf(base) * 8 + 8;
    return (unsigned
            ? NumberLimits.range(0, (1L << bits) - 1)
            : NumberLimits.range(-1L << (bits - 1), (1L << (bits - 1)) - 1))
        .when(bits > 0);
  }

  /** A FLOAT(7,2) rounds to its two decimals. */
  private Limit decimals() {
    return Limit.of(
            value ->
                new BigDecimal(Values.text(value)).stripTrailingZeros().scale() <= type.scale(),
            Misfit.OUT_OF_RANGE,
            "the number has more than the column's " + type.scale() + " digits after the point")
        .rounding(
            value ->
                Double.isFinite(((Number) value).doubleValue())
                    ? Conversions.convert(
                        new BigDecimal(value.toString())
                            .setScale(type.scale(), RoundingMode.HALF_UP),
                        Kind.DECIMAL,
                        type.kind(),
                        true)
                    : value);
  }

  /**
   * The one character of the basic plane that any character set turns into another without an
   * error.
   */
  private static Limit notReplacedInCp932() {
    return Limit.of(
        value -> Values.text(value).indexOf(0x6661) < 0,
        Misfit.BAD_CHARACTER,
        "the column cannot hold U+6661");
  }

  /** The server's own error does not name the column. */
  private static Limit geometry() {
    return Limit.of(
        value -> value.length() > 8 && (value.data()[value.offset() + 4] & 0xfe) == 0,
        Misfit.BAD_VALUE,
        "the value is not an SRID followed by well-known binary");
  }

  boolean isUtf8() {
    return charset.startsWith("utf8");
  }

  @Override
  public Optional<String> exactForm(String value) {
    return type.kind() == Kind.TEXT
        ? Optional.of("CAST(CONVERT(" + value + " USING utf8mb4) AS BINARY)")
        : Optional.empty();
  }

  @Override
  public boolean equatesLike(ColumnType source) {
    String collation = type.declaration().replaceFirst(".* COLLATE ", " COLLATE ");
    return source.database().equals(type.database()) && source.declaration().endsWith(collation);
  }

  @Override
  public boolean isOrdered() {
    return switch (type.kind()) {
      case INT16, INT32, INT64, DECIMAL, BINARY, DATE, TIMESTAMP, INSTANT, UUID -> true;
      case TEXT -> base.endsWith("char");
      default -> false;
    };
  }
}
