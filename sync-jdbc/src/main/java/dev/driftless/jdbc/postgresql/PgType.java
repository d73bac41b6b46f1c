package dev.driftless.jdbc.postgresql;

import dev.driftless.core.ColumnType;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Times;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.JsonLimits;
import dev.driftless.jdbc.dialect.Limit;
import dev.driftless.jdbc.dialect.Mapping;
import dev.driftless.jdbc.dialect.NumberLimits;
import dev.driftless.jdbc.dialect.Storage;
import dev.driftless.jdbc.dialect.TextLimits;
import dev.driftless.jdbc.dialect.TimeLimits;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column's type. It is read in the server's binary form, which is a field's own, and a type that
 * the library does not know is read as text.
 *
 * @param base the name of the built-in type under any domains, else empty
 * @param declared the column's type as SQL
 * @param unbounded that of the type under any domains, without a length or scale
 * @param looselyEqual whether {@code =} can hold between different texts
 * @param sequence the sequence that fills the column, as SQL
 */
record PgType(
    ColumnType type,
    String base,
    String declared,
    String unbounded,
    boolean looselyEqual,
    @Nullable String sequence)
    implements Mapping {

  private static final LocalDate FIRST_DAY = LocalDate.of(-4713, 11, 24);
  private static final Set<String> BINARY_TEXT =
      Set.of("text", "varchar", "bpchar", "name", "json");

  static PgType of(ColumnInfo column) {
    return (PgType) column.mapping();
  }

  /**
   * The portable type.
   *
   * @param modifier {@code atttypmod}
   */
  static ColumnType resolve(String base, int modifier, int moneyScale) {
    int length = modifier < 4 ? ColumnType.ANY : modifier - 4;
    int fraction = modifier < 0 ? 6 : modifier;
    return switch (base) {
      case "bool" -> ColumnType.of(Kind.BOOLEAN);
      case "int2" -> ColumnType.of(Kind.INT16);
      case "int4" -> ColumnType.of(Kind.INT32);
      case "int8" -> ColumnType.of(Kind.INT64);
      case "float4" -> ColumnType.of(Kind.FLOAT32);
      case "float8" -> ColumnType.of(Kind.FLOAT64);
      case "numeric" ->
          modifier < 4
              ? ColumnType.of(Kind.DECIMAL)
              : ColumnType.decimal(length >> 16, ((length & 0x7ff) ^ 1024) - 1024);
      case "money" -> ColumnType.decimal(19, moneyScale);
      case "text", "varchar" -> ColumnType.text(length);
      case "name" -> ColumnType.text(63);
      case "bpchar" -> ColumnType.paddedText(length);
      case "bytea" -> ColumnType.of(Kind.BINARY);
      case "date" -> ColumnType.of(Kind.DATE);
      case "time" -> ColumnType.of(Kind.TIME, ColumnType.ANY, fraction);
      case "timestamp" -> ColumnType.of(Kind.TIMESTAMP, ColumnType.ANY, fraction);
      case "timestamptz" -> ColumnType.of(Kind.INSTANT, ColumnType.ANY, fraction);
      case "uuid" -> ColumnType.of(Kind.UUID);
      case "json", "jsonb" -> ColumnType.of(Kind.JSON);
      case "bit" ->
          ColumnType.of(Kind.BITS, modifier < 0 ? ColumnType.ANY : modifier, ColumnType.ANY);
      case "varbit" -> ColumnType.of(Kind.BITS);
      default -> ColumnType.of(Kind.OTHER);
    };
  }

  /** Whether the server's binary form is that of a field. */
  boolean isBinary() {
    return type.kind().isText() ? BINARY_TEXT.contains(base) : !isMoney();
  }

  /** Its text follows the server's locale, so it travels as a number, by casts. */
  boolean isMoney() {
    return base.equals("money");
  }

  /**
   * Whether only the server can tell if it would alter a value from such a column as it parses it.
   */
  boolean mayAlterUnseen(ColumnType source) {
    boolean same =
        !base.isEmpty()
            && source.database().equals(PostgreSql.NAME)
            && source.declaration().equals(type.declaration());
    return !same
        && (type.kind() == Kind.OTHER || (base.equals("varbit") && !declared.equals(unbounded)));
  }

  /** The condition that an expression of type text would not come back from the column as it is. */
  String alters(String text) {
    // These pad their elements, which leaves them equal.
    return base.equals("_numeric") || base.equals("_bpchar")
        ? cast(text) + " <> CAST(" + text + " AS " + unbounded + ")"
        : "concat(" + cast(text) + ") <> " + text;
  }

  /** The value of an expression of type text as this type. */
  String cast(String text) {
    return "CAST(" + (isMoney() ? "CAST(" + text + " AS numeric)" : text) + " AS " + declared + ")";
  }

  @Override
  public String select(String column) {
    if (isBinary()) {
      return column;
    }
    // A cast to text is not always the type's own output: an inet would gain its mask.
    return isMoney()
        ? "CAST(" + column + " AS numeric)"
        : "CASE WHEN num_nulls(" + column + ") = 0 THEN concat(" + column + ") END";
  }

  @Override
  public void read(ResultSet row, int index, Bytes out) {
    throw new UnsupportedOperationException("PostgreSQL's rows are read whole, by COPY");
  }

  @Override
  public String placeholder() {
    return cast("?");
  }

  @Override
  public void bind(PreparedStatement statement, int index, Field value) throws SQLException {
    statement.setString(index, value.isNull() ? null : Values.text(value));
  }

  @Override
  public Storage storage(ColumnType source) {
    Kind kind = type.kind();
    boolean foreign = !source.database().equals(PostgreSql.NAME);
    Limit noNul = TextLimits.without(0, 0, "a NUL character").when(foreign);
    return switch (kind) {
      case DECIMAL ->
          Storage.of(
              kind,
              NumberLimits.scale(type.scale()),
              NumberLimits.wholeDigits(type),
              NumberLimits.finite().when(isMoney()),
              NumberLimits.noInfinity().when(type.size() != ColumnType.ANY));
      case TEXT ->
          Storage.of(
              kind,
              TextLimits.characters(type.size(), source),
              TextLimits.padding(source, type.size()).when(type.padded() && !source.padded()),
              TextLimits.bytes(63).when(base.equals("name")),
              noNul);
      case DATE ->
          Storage.of(
              kind,
              TimeLimits.days(FIRST_DAY, LocalDate.of(5_874_897, 12, 31), true).when(foreign));
      case TIME ->
          Storage.of(
              kind, TimeLimits.fraction(type.scale()), TimeLimits.time(0, Times.MICROS_PER_DAY));
      case TIMESTAMP, INSTANT ->
          Storage.of(
              kind,
              TimeLimits.fraction(type.scale()),
              TimeLimits.inUtc().when(kind == Kind.INSTANT),
              TimeLimits.days(FIRST_DAY, LocalDate.of(294_276, 12, 31), true).when(foreign));
      case JSON ->
          Storage.of(
              kind,
              base.equals("jsonb") && (foreign || !source.declaration().equals(base))
                  ? JsonLimits.distinctKeys()
                  : source.kind() == Kind.JSON ? noNul : JsonLimits.valid());
      case BITS -> Storage.of(kind, NumberLimits.bits(type.size(), source));
      case OTHER -> Storage.of(kind, noNul);
      default -> Storage.of(kind);
    };
  }

  @Override
  public Optional<String> exactForm(String value) {
    return looselyEqual
        ? Optional.of("CAST(" + value + " AS text) COLLATE \"C\"")
        : Optional.empty();
  }

  @Override
  public boolean isOrdered() {
    return true;
  }
}
