package dev.driftless.core.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import tools.jackson.core.io.NumberOutput;

/**
 * Converts a value from one kind to another, exactly or not at all. A floating-point number equals
 * the decimal that it prints as. A timestamp without a zone equals the instant that it names in
 * UTC.
 */
public final class Conversions {
  // No leading zero or plus sign: "007" is a code, which the number 7 would not give back.
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,131071})(\\.\\d{1,16383})?([eE][+-]?\\d{1,6})?");
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|-?Infinity");
  private static final Pattern BITS = Pattern.compile("[01]*");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private Conversions() {}

  /**
   * Converts a value that has the Java type of {@code from}.
   *
   * @param round whether digits that {@code to} cannot keep may be rounded away
   * @throws Misfit if {@code to} cannot hold the value
   */
  public static Object convert(Object value, Kind from, Kind to, boolean round) {
    if (from == to) {
      return value;
    }
    return switch (to) {
      case BOOLEAN -> toBoolean(value, from);
      case INT16, INT32, INT64 -> toInteger(value, from, to, round);
      case DECIMAL -> toDecimal(value, from);
      case FLOAT32, FLOAT64 -> toFloat(value, from, to, round);
      case TEXT, JSON, OTHER -> {
        if (from == Kind.BINARY) {
          throw wrongKind(from, to);
        }
        yield from.isText() ? value : Values.text(Values.field(value, from));
      }
      case BINARY -> {
        if (from != Kind.UUID && !from.isText()) {
          throw wrongKind(from, to);
        }
        Field field = Values.field(value, from);
        if (from.isText()) {
          // As binary data, the bytes that mark broken text would no longer be refused.
          Utf8.decode(field.data(), field.offset(), field.length());
        }
        yield field.asBytes();
      }
      case BITS -> toBits(value, from);
      case UUID -> toUuid(value, from);
      case TIME -> {
        if (!from.isText()) {
          throw wrongKind(from, to);
        }
        yield TimeText.parseTime((String) value);
      }
      case DATE, TIMESTAMP, INSTANT -> toDateTime(value, from, to, round);
    };
  }

  private static Object toBoolean(Object value, Kind from) {
    String text =
        from.isNumber() && toDecimal(value, from) instanceof BigDecimal number
            ? number.stripTrailingZeros().toString()
            : value.toString();
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "t", "true" -> true;
      case "0", "f", "false" -> false;
      default -> throw new Misfit(Misfit.BAD_VALUE, "the value is neither true nor false");
    };
  }

  private static Object toInteger(Object value, Kind from, Kind to, boolean round) {
    if (!(toDecimal(value, from) instanceof BigDecimal number)) {
      throw new Misfit(Misfit.OUT_OF_RANGE, "an integer cannot be NaN or infinite");
    }
    if (from == Kind.FLOAT32 || from == Kind.FLOAT64) {
      // Past 2^53 a double prints with fewer digits than its integer has.
      number = new BigDecimal(((Number) value).doubleValue());
    }
    BigDecimal whole = number.setScale(0, RoundingMode.HALF_UP);
    if (!round && whole.compareTo(number) != 0) {
      throw new Misfit(Misfit.OUT_OF_RANGE, "the number has a fraction");
    }
    try {
      return switch (to) {
        case INT16 -> (Object) whole.shortValueExact();
        case INT32 -> (Object) whole.intValueExact();
        default -> (Object) whole.longValueExact();
      };
    } catch (ArithmeticException e) {
      throw new Misfit(Misfit.OUT_OF_RANGE, "the number is out of range");
    }
  }

  private static Object toDecimal(Object value, Kind from) {
    return switch (from) {
      case DECIMAL -> value instanceof BigDecimal number ? Decimals.bounded(number) : value;
      case BOOLEAN -> (Boolean) value ? BigDecimal.ONE : BigDecimal.ZERO;
      case INT16, INT32, INT64 -> BigDecimal.valueOf(((Number) value).longValue());
      case FLOAT32, FLOAT64 -> {
        double number = ((Number) value).doubleValue();
        yield Double.isFinite(number) ? printed((Number) value) : (Object) number;
      }
      case BITS -> new BigDecimal(new BigInteger("0" + value, 2));
      case TEXT, JSON, OTHER -> {
        String text = (String) value;
        if (NUMBER.matcher(text).matches()) {
          yield Decimals.bounded(new BigDecimal(text));
        } else if (NOT_FINITE.matcher(text).matches()) {
          yield Double.valueOf(text);
        }
        throw new Misfit(Misfit.BAD_VALUE, "the text is not a plain number");
      }
      default -> throw wrongKind(from, Kind.DECIMAL);
    };
  }

  private static boolean printsAs(Number number, BigDecimal decimal) {
    return printed(number).compareTo(decimal) == 0
        || new BigDecimal(number.toString()).compareTo(decimal) == 0;
  }

  /** Before Java 19, some numbers print with needless digits: 2e23 as 1.9999999999999998E23. */
  private static BigDecimal printed(Number number) {
    return new BigDecimal(
        number instanceof Float single
            ? NumberOutput.toString(single, true)
            : NumberOutput.toString(number.doubleValue(), true));
  }

  private static Object toFloat(Object value, Kind from, Kind to, boolean round) {
    Number number =
        (Number) (from == Kind.FLOAT32 || from == Kind.FLOAT64 ? value : toDecimal(value, from));
    Number result =
        to == Kind.FLOAT32 ? (Number) number.floatValue() : (Number) number.doubleValue();
    double near = result.doubleValue();
    boolean exact;
    if (Double.isInfinite(near)
        && (number instanceof BigDecimal || Double.isFinite(number.doubleValue()))) {
      throw new Misfit(Misfit.OUT_OF_RANGE, "the number is out of range");
    } else if (number instanceof BigDecimal decimal) {
      exact =
          new BigDecimal(near).compareTo(decimal) == 0
              || (!from.isInteger() && printsAs(result, decimal));
    } else {
      exact = Double.compare(near, number.doubleValue()) == 0;
    }
    if (!exact && !round) {
      throw new Misfit(
          Misfit.OUT_OF_RANGE, "the number has more digits than a floating-point column keeps");
    }
    return result;
  }

  private static Object toBits(Object value, Kind from) {
    if (value instanceof String text) {
      if (BITS.matcher(text).matches()) {
        return text;
      }
    } else if (toDecimal(value, from) instanceof BigDecimal number
        && number.signum() >= 0
        && number.stripTrailingZeros().scale() <= 0) {
      return number.toBigInteger().toString(2);
    }
    throw new Misfit(Misfit.BAD_VALUE, "the value is not a string of bits");
  }

  private static Object toUuid(Object value, Kind from) {
    if (value instanceof byte[] bytes && bytes.length == 16) {
      return new UUID(Bytes.longAt(bytes, 0), Bytes.longAt(bytes, 8));
    } else if (from.isText() && UUID_TEXT.matcher((String) value).matches()) {
      return UUID.fromString((String) value);
    }
    throw new Misfit(Misfit.BAD_VALUE, "the value is not a UUID");
  }

  private static Object toDateTime(Object value, Kind from, Kind to, boolean round) {
    if (from.isText()) {
      return convert(TimeText.parseInstant((String) value), Kind.INSTANT, to, round);
    } else if (from != Kind.DATE && from != Kind.TIMESTAMP && from != Kind.INSTANT) {
      throw wrongKind(from, to);
    } else if (Times.infinity(value, from) != 0) {
      return Times.infinite(to, Times.infinity(value, from));
    }
    LocalDateTime utc =
        switch (from) {
          case DATE -> bounded(((LocalDate) value).atStartOfDay());
          case TIMESTAMP -> bounded((LocalDateTime) value);
          default -> {
            OffsetDateTime at = (OffsetDateTime) value;
            yield bounded(at.toLocalDateTime()).minusSeconds(at.getOffset().getTotalSeconds());
          }
        };
    if (to != Kind.DATE) {
      return to == Kind.INSTANT ? utc.atOffset(ZoneOffset.UTC) : utc;
    } else if (!round && !utc.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new Misfit(Misfit.BAD_TIME, "a date cannot keep the time of day");
    }
    return utc.toLocalDate();
  }

  /** Java's first and last days stand for the infinities, which no finite value may turn into. */
  private static LocalDateTime bounded(LocalDateTime at) {
    if (Math.abs(at.getYear()) == Year.MAX_VALUE) {
      throw Times.outOfRange();
    }
    return at;
  }

  private static Misfit wrongKind(Kind from, Kind to) {
    return new Misfit(Misfit.BAD_VALUE, "a value of kind " + from + " cannot be stored as " + to);
  }
}
