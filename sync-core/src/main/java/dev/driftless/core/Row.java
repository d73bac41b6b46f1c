package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.Misuse;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Conversions;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A typed view of one row, or of its deletion. A value is decoded when asked for. Immutable; a row
 * keeps its whole page in memory until it is {@linkplain #detach() detached}.
 *
 * <p>The typed getters return null for NULL, and convert a value of another kind if that is exact.
 * Otherwise they throw {@link IllegalArgumentException}, as they do for an unknown column.
 */
public final class Row {
  private final Rows page;
  private final int index;

  Row(Rows page, int index) {
    this.page = page;
    this.index = index;
  }

  static Row of(TableSchema schema, @Nullable Object[] values, boolean deletion) {
    if (values.length != schema.columns().size()) {
      throw new Misuse(
          "A row of %s needs a value for each of %s, but has %s"
              .formatted(schema.name(), schema.columnNames(), values.length));
    }
    Rows.Builder row = new Rows.Builder(schema, 16 * values.length);
    Bytes out = row.beginRow();
    for (int i = 0; i < values.length; i++) {
      write(values[i], schema, i, out);
    }
    return row.endRow(deletion, null).build().get(0);
  }

  private static void write(@Nullable Object value, TableSchema schema, int column, Bytes out) {
    try {
      Values.writeAny(value, schema.columns().get(column).kind(), out);
    } catch (Misfit | IllegalArgumentException e) {
      throw new Misuse(where(schema, column) + e.getMessage(), e);
    }
  }

  private static String where(TableSchema schema, int column) {
    return "Column " + schema.columns().get(column).name() + " of " + schema.name() + ": ";
  }

  public TableSchema schema() {
    return page.schema();
  }

  /** The name of the row's table. */
  public String table() {
    return schema().name();
  }

  /** Whether the row is to be deleted. Only its key is then sure to be there. */
  public boolean isDeletion() {
    return page.isDeletion(index);
  }

  public Optional<Origin> origin() {
    return Optional.ofNullable(page.origin(index));
  }

  /** A cursor on the field at a position, from 0. */
  public Field field(int position) {
    Kind kind = schema().columns().get(position).kind();
    Field field = page.open(index, new Field());
    for (int i = 0; i <= position; i++) {
      field.advance(kind);
    }
    return field;
  }

  /** The value as the Java type of its {@link Kind}. */
  public @Nullable Object get(String column) {
    return get(schema().indexOf(column));
  }

  /** The value at a position, from 0, as the Java type of its {@link Kind}. */
  public @Nullable Object get(int position) {
    return get(position, null);
  }

  private @Nullable Object get(int position, @Nullable Kind as) {
    Field field = field(position);
    try {
      Object value = Values.read(field);
      return value == null || as == null
          ? value
          : Conversions.convert(value, field.kind(), as, false);
    } catch (Misfit e) {
      throw new Misuse(where(schema(), position) + e.reason(), e);
    }
  }

  private <T> @Nullable T get(String column, Kind kind, Class<T> type) {
    int position = schema().indexOf(column);
    Object value = get(position, kind);
    if (value != null && !type.isInstance(value)) {
      throw new Misuse(
          where(schema(), position) + "no " + type.getSimpleName() + " holds it; use get()");
    }
    return type.cast(value);
  }

  public boolean isNull(String column) {
    return field(schema().indexOf(column)).isNull();
  }

  public @Nullable Boolean getBoolean(String column) {
    return get(column, Kind.BOOLEAN, Boolean.class);
  }

  public @Nullable Integer getInt(String column) {
    return get(column, Kind.INT32, Integer.class);
  }

  public @Nullable Long getLong(String column) {
    return get(column, Kind.INT64, Long.class);
  }

  public @Nullable BigDecimal getDecimal(String column) {
    return get(column, Kind.DECIMAL, BigDecimal.class);
  }

  public @Nullable Double getDouble(String column) {
    return get(column, Kind.FLOAT64, Double.class);
  }

  public @Nullable String getString(String column) {
    return get(column, Kind.TEXT, String.class);
  }

  public byte @Nullable [] getBytes(String column) {
    return get(column, Kind.BINARY, byte[].class);
  }

  public @Nullable LocalDate getDate(String column) {
    return get(column, Kind.DATE, LocalDate.class);
  }

  public @Nullable LocalTime getTime(String column) {
    return get(column, Kind.TIME, LocalTime.class);
  }

  public @Nullable LocalDateTime getDateTime(String column) {
    return get(column, Kind.TIMESTAMP, LocalDateTime.class);
  }

  public @Nullable Instant getInstant(String column) {
    OffsetDateTime value = get(column, Kind.INSTANT, OffsetDateTime.class);
    return value == null ? null : value.toInstant();
  }

  public @Nullable UUID getUuid(String column) {
    return get(column, Kind.UUID, UUID.class);
  }

  /** Every value by its column's name, in column order. */
  public Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < schema().columns().size(); i++) {
      values.put(schema().columns().get(i).name(), get(i));
    }
    return values;
  }

  /** A copy of this row with another value in one column. */
  public Row with(String column, @Nullable Object value) {
    int position = schema().indexOf(column);
    int from = position == 0 ? page.start(index) + 2 : field(position - 1).end();
    int to = field(position).end();
    Rows.Builder row = new Rows.Builder(schema(), page.size(index) + 32);
    Bytes out =
        row.beginRow().put(page.data(), page.start(index) + 2, from - page.start(index) - 2);
    write(value, schema(), position, out);
    out.put(page.data(), to, page.start(index + 1) - to);
    return row.endRow(isDeletion(), page.origin(index)).build().get(0);
  }

  /** A copy of this row that carries an origin. */
  public Row from(Origin origin) {
    return copy(isDeletion(), origin);
  }

  /** The deletion of this row. */
  public Row asDeletion() {
    return copy(true, page.origin(index));
  }

  /** This row without the rest of its page. */
  public Row detach() {
    // A page of one row can still have the buffer of a full one.
    boolean alone = page.count() == 1 && page.data().length / 4 <= page.size(index);
    return alone ? this : copy(isDeletion(), page.origin(index));
  }

  private Row copy(boolean deletion, @Nullable Origin origin) {
    Rows.Builder row = new Rows.Builder(schema(), page.size(index));
    row.bytes().put(page.data(), page.start(index), page.size(index));
    return row.endRow(deletion, origin).build().get(0);
  }

  /** The values at these positions for a message, such as {@code id=7, line=2}. */
  public String describe(int[] positions) {
    StringJoiner text = new StringJoiner(", ");
    for (int position : positions) {
      Field field = field(position);
      Bytes value = new Bytes(32);
      if (field.isNull()) {
        value.putText("NULL");
      } else {
        Values.appendText(field, value);
      }
      String shown = new String(value.array(), 0, Math.min(value.size(), 200), UTF_8);
      text.add(schema().columns().get(position).name() + "=" + shown.replaceAll("\\p{Cc}", "?"));
    }
    return text.toString();
  }

  Rows page() {
    return page;
  }

  int index() {
    return index;
  }

  /** Names the table and key, and no other value, so that it is safe to log. */
  @Override
  public String toString() {
    return table() + "[" + describe(schema().keyPositions()) + "]";
  }
}
