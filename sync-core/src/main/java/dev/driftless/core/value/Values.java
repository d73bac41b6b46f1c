package dev.driftless.core.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Moves values between fields, Java objects and text. */
public final class Values {
  private Values() {}

  /** The field's value as the Java type of its {@link Kind}. */
  public static @Nullable Object read(Field field) {
    return field.isNull() ? null : readPresent(field);
  }

  /** Like {@link #read}, for a field that is not NULL. */
  public static Object readPresent(Field field) {
    return switch (field.kind()) {
      case BOOLEAN -> field.asLong() != 0;
      case INT16 -> (Object) (short) field.asLong();
      case INT32 -> (Object) (int) field.asLong();
      case INT64 -> (Object) field.asLong();
      case FLOAT32 -> (Object) (float) field.asDouble();
      case FLOAT64 -> (Object) field.asDouble();
      case DECIMAL ->
          Decimals.isFinite(field)
              ? new BigDecimal(text(field))
              : (Object) Double.valueOf(text(field));
      case TEXT, JSON, BITS, OTHER -> text(field);
      case BINARY -> field.asBytes();
      case DATE, TIME, TIMESTAMP, INSTANT -> Times.read(field);
      case UUID -> new UUID(field.asLong(), Bytes.longAt(field.data(), field.offset() + 8));
    };
  }

  /**
   * Writes a host's value as a field: as the column's kind if that holds it exactly, and otherwise
   * as its own, so that only the destination decides whether it fits.
   *
   * @throws IllegalArgumentException if no kind has this Java type
   */
  public static void writeAny(@Nullable Object value, Kind column, Bytes out) {
    if (value == null) {
      out.nullField();
      return;
    }
    Object plain = plain(value);
    Kind own = kindOf(plain);
    int start = out.size();
    try {
      write(Conversions.convert(plain, own, column, false), column, column, out);
    } catch (Misfit inexact) {
      out.truncate(start);
      write(plain, own, column, out);
    }
  }

  /** Writes a field from a value that has the Java type of {@code kind}. */
  public static void write(Object value, Kind kind, Kind column, Bytes out) {
    int start = out.beginField(kind, column);
    switch (kind) {
      case BOOLEAN -> out.putByte((Boolean) value ? 1 : 0);
      case INT16 -> out.putShort((Short) value);
      case INT32 -> out.putInt((Integer) value);
      case INT64 -> out.putLong((Long) value);
      case FLOAT32 -> out.putInt(Float.floatToIntBits((Float) value));
      case FLOAT64 -> out.putLong(Double.doubleToLongBits((Double) value));
      case DECIMAL -> Decimals.write(value, out);
      case TEXT, JSON, BITS, OTHER -> out.putText((String) value);
      case BINARY -> out.put((byte[]) value);
      case DATE, TIME, TIMESTAMP, INSTANT -> Times.write(value, kind, out);
      case UUID ->
          out.putLong(((UUID) value).getMostSignificantBits())
              .putLong(((UUID) value).getLeastSignificantBits());
    }
    out.endField(start);
  }

  /** A field that holds the value, which has the Java type of {@code kind}. */
  public static Field field(Object value, Kind kind) {
    Bytes out = new Bytes(32);
    write(value, kind, kind, out);
    return new Field().at(out.array(), 0).advance(kind);
  }

  /** Appends the text of a field that is not NULL. Binary data is {@code \x} and hex digits. */
  public static void appendText(Field field, Bytes out) {
    TextForm.of(field.kind()).append(field, out);
  }

  /** The text of a field that is not NULL. */
  public static String text(Field field) {
    if (field.kind().isText()) {
      return Utf8.decode(field.data(), field.offset(), field.length());
    }
    Bytes out = new Bytes(40);
    appendText(field, out);
    return new String(out.array(), 0, out.size(), US_ASCII);
  }

  /** Text that is the same for equal values, such as 1.5 and 1.50, or one instant in two zones. */
  public static void appendIdentity(Field field, Bytes out) {
    if (field.kind().isInteger() || field.kind().isText()) {
      appendText(field, out);
      return;
    }
    Object value = readPresent(field);
    if (field.kind().isNumber()
        && Conversions.convert(value, field.kind(), Kind.DECIMAL, false)
            instanceof BigDecimal number) {
      out.putText(number.stripTrailingZeros().toPlainString());
    } else if (field.kind() == Kind.INSTANT) {
      Object utc = Conversions.convert(value, Kind.INSTANT, Kind.TIMESTAMP, false);
      appendText(field(utc, Kind.TIMESTAMP), out);
    } else {
      appendText(field, out);
    }
  }

  private static Object plain(Object value) {
    if (value instanceof Byte number) {
      return number.shortValue();
    } else if (value instanceof BigInteger number) {
      return new BigDecimal(number);
    } else if (value instanceof Instant instant) {
      return Times.inUtc(instant);
    } else if (value instanceof ZonedDateTime zoned) {
      return zoned.toOffsetDateTime();
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    return value instanceof CharSequence || value instanceof Character ? value.toString() : value;
  }

  private static final Map<Class<?>, Kind> KINDS =
      Map.ofEntries(
          Map.entry(Boolean.class, Kind.BOOLEAN),
          Map.entry(Short.class, Kind.INT16),
          Map.entry(Integer.class, Kind.INT32),
          Map.entry(Long.class, Kind.INT64),
          Map.entry(BigDecimal.class, Kind.DECIMAL),
          Map.entry(Float.class, Kind.FLOAT32),
          Map.entry(Double.class, Kind.FLOAT64),
          Map.entry(String.class, Kind.TEXT),
          Map.entry(byte[].class, Kind.BINARY),
          Map.entry(LocalDate.class, Kind.DATE),
          Map.entry(LocalTime.class, Kind.TIME),
          Map.entry(Duration.class, Kind.TIME),
          Map.entry(LocalDateTime.class, Kind.TIMESTAMP),
          Map.entry(OffsetDateTime.class, Kind.INSTANT),
          Map.entry(UUID.class, Kind.UUID));

  /** The kind that holds a host's value as it is. */
  public static Kind kindOf(Object value) {
    Kind kind = KINDS.get(value.getClass());
    if (kind == null) {
      kind = KINDS.get(plain(value).getClass());
    }
    if (kind == null) {
      throw new IllegalArgumentException(
          "A row cannot hold a "
              + value.getClass().getName()
              + ". Use a number, Boolean, String, byte[], UUID or java.time value");
    }
    return kind;
  }
}
