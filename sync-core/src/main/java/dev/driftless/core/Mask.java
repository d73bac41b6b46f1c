package dev.driftless.core;

import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Conversions;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Times;
import dev.driftless.core.value.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.GeneralSecurityException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Hides a column's values before they leave the pipeline. A mask is deterministic, leaves NULL as
 * it is, and is immutable.
 */
public final class Mask implements Serializable {

  /** Makes a mask anew, in place of functions that cannot be serialized. */
  private interface Recipe extends Supplier<Mask>, Serializable {}

  private record Serialized(Recipe recipe) implements Serializable {
    private Object readResolve() {
      return recipe.get();
    }
  }

  private final Recipe recipe;
  private final String description;
  private final String definition;
  private final boolean keepsKeys;
  private final Function<ColumnType, @Nullable ColumnType> type;
  private final BiFunction<Field, ColumnType, @Nullable Object> value;

  private Mask(
      Recipe recipe,
      String description,
      Function<ColumnType, @Nullable ColumnType> type,
      BiFunction<Field, ColumnType, @Nullable Object> value) {
    this(recipe, description, description, false, type, value);
  }

  private Mask(
      Recipe recipe,
      String description,
      String definition,
      boolean keepsKeys,
      Function<ColumnType, @Nullable ColumnType> type,
      BiFunction<Field, ColumnType, @Nullable Object> value) {
    this.recipe = recipe;
    this.description = description;
    this.definition = definition;
    this.keepsKeys = keepsKeys;
    this.type = type;
    this.value = value;
  }

  /** Sends NULL. */
  public static Mask toNull() {
    return new Mask(Mask::toNull, "toNull", type -> type, (field, source) -> null);
  }

  /**
   * Sends the HMAC-SHA256 of the value's text as 64 hex digits. Equal values stay equal, whatever
   * their width or scale, so keys and joins keep working.
   *
   * @param key a secret of at least 16 bytes
   */
  public static Mask keyedHash(byte[] key) {
    if (key.length < 16) {
      throw new IllegalArgumentException(
          "The key of a keyed hash needs at least 16 bytes, not " + key.length);
    }
    byte[] own = key.clone();
    Mac keyed = hmac(own);
    return new Mask(
        () -> keyedHash(own),
        "keyedHash",
        // No value has this byte as its text, so the digest tells keys apart and unmasks nothing.
        "keyedHash " + HexFormat.of().formatHex(keyed.doFinal(new byte[] {(byte) 0xfe})),
        true,
        type -> ColumnType.text(64),
        (field, source) -> {
          Bytes text = new Bytes(64);
          Values.appendIdentity(field, text);
          int length = text.size();
          while (source.padded() && length > 0 && text.array()[length - 1] == ' ') {
            length--;
          }
          synchronized (keyed) {
            keyed.update(text.array(), 0, length);
            return HexFormat.of().formatHex(keyed.doFinal());
          }
        });
  }

  private static Mac hmac(byte[] key) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java platform has HmacSHA256", e);
    }
  }

  /** Rounds a number to the nearest multiple of {@code base}, halves away from zero. */
  public static Mask roundTo(Number base) {
    BigDecimal step = new BigDecimal(base.toString());
    if (step.signum() <= 0) {
      throw new IllegalArgumentException(
          "The base of a rounding mask must be above 0, not " + base);
    }
    return new Mask(
        () -> roundTo(base),
        "roundTo(" + base + ")",
        type -> widened(type, step),
        (field, source) -> {
          Object exact =
              Conversions.convert(Values.readPresent(field), field.kind(), Kind.DECIMAL, false);
          return exact instanceof BigDecimal number
              ? number.divide(step, 0, RoundingMode.HALF_UP).multiply(step)
              : exact;
        });
  }

  /**
   * Rounding up can add a digit, which a table created for the masked column must have room for.
   */
  private static @Nullable ColumnType widened(ColumnType type, BigDecimal step) {
    int scale = Math.max(0, step.stripTrailingZeros().scale());
    return switch (type.kind()) {
      case INT16, INT32, INT64 -> ColumnType.of(scale == 0 ? Kind.INT64 : Kind.DECIMAL);
      case FLOAT32, FLOAT64 -> ColumnType.of(type.kind());
      case DECIMAL -> {
        if (type.size() == ColumnType.ANY || type.scale() == ColumnType.ANY) {
          yield ColumnType.of(Kind.DECIMAL);
        }
        int fraction = Math.max(scale, type.scale());
        yield ColumnType.decimal(Math.max(0, type.size() - type.scale()) + 1 + fraction, fraction);
      }
      default -> null;
    };
  }

  /**
   * Cuts a date or timestamp back to the start of its year, month, week (a Monday), day, hour,
   * minute or second. An instant is cut in UTC.
   */
  public static Mask cutTo(ChronoUnit unit) {
    UnaryOperator<LocalDateTime> cut =
        switch (unit) {
          case YEARS -> at -> at.toLocalDate().withDayOfYear(1).atStartOfDay();
          case MONTHS -> at -> at.toLocalDate().withDayOfMonth(1).atStartOfDay();
          case WEEKS ->
              at ->
                  at.toLocalDate()
                      .with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY))
                      .atStartOfDay();
          case DAYS, HOURS, MINUTES, SECONDS -> at -> at.truncatedTo(unit);
          default ->
              throw new IllegalArgumentException(
                  "A date can be cut to a unit from seconds to years, not to " + unit);
        };
    Set<Kind> dates = EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);
    return new Mask(
        () -> cutTo(unit),
        "cutTo(" + unit + ")",
        type -> dates.contains(type.kind()) ? type : null,
        (field, source) -> {
          Object at =
              Conversions.convert(Values.readPresent(field), field.kind(), Kind.TIMESTAMP, false);
          return Times.infinity(at, Kind.TIMESTAMP) != 0 ? at : cut.apply((LocalDateTime) at);
        });
  }

  boolean keepsKeys() {
    return keepsKeys;
  }

  /** The type of the masked column, or null if this mask does not apply to it. */
  @Nullable ColumnType typeFor(ColumnType source) {
    return type.apply(source);
  }

  /** Differs between masks that give different values. */
  String definition() {
    return definition;
  }

  void apply(Field field, ColumnType source, Kind column, Bytes out) {
    Values.writeAny(field.isNull() ? null : value.apply(field, source), column, out);
  }

  private Object writeReplace() {
    return new Serialized(recipe);
  }

  /** Holds no secret. */
  @Override
  public String toString() {
    return description;
  }
}
