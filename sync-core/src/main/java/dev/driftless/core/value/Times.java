package dev.driftless.core.value;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * The layout of dates and times, in the proleptic Gregorian calendar. A date is 32 bits of days
 * since 2000-01-01. A timestamp is 64 bits of microseconds since then, and a time since midnight.
 * The least and greatest numbers are the infinities. Sixteen bits of nanoseconds follow if there
 * are any, or if 32 bits of zone offset, in seconds, follow them.
 */
public final class Times {
  public static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long EPOCH_DAY = 10_957;
  private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;

  private Times() {}

  public static long days(LocalDate date) {
    return date.toEpochDay() - EPOCH_DAY;
  }

  /** The nanoseconds beyond the last whole microsecond. */
  public static int nanos(Field field) {
    return field.length() > 8 ? Bytes.shortAt(field.data(), field.offset() + 8) : 0;
  }

  /** 1 for infinity, -1 for minus infinity, and otherwise 0. */
  public static int infinity(Field field) {
    long max = field.length() == 4 ? Integer.MAX_VALUE : Long.MAX_VALUE;
    long value = field.asLong();
    return value == max ? 1 : value == -max - 1 ? -1 : 0;
  }

  static int offsetSeconds(Field field) {
    return field.length() > 10 ? Bytes.intAt(field.data(), field.offset() + 10) : 0;
  }

  static LocalDate date(long days) {
    return LocalDate.ofEpochDay(days + EPOCH_DAY);
  }

  static Object read(Field field) {
    long value = field.asLong();
    int infinity = infinity(field);
    if (infinity != 0) {
      return infinite(field.kind(), infinity);
    }
    if (field.kind() == Kind.DATE) {
      return date(value);
    }
    if (field.kind() == Kind.TIME) {
      return time(Duration.of(value, ChronoUnit.MICROS).plusNanos(nanos(field)));
    }
    ZoneOffset offset = ZoneOffset.ofTotalSeconds(offsetSeconds(field));
    LocalDateTime local =
        LocalDateTime.ofEpochSecond(
            Math.floorDiv(value, 1_000_000) + EPOCH_SECOND,
            Math.floorMod(value, 1_000_000) * 1000 + nanos(field),
            offset);
    return field.kind() == Kind.TIMESTAMP ? local : local.atOffset(offset);
  }

  /** A span since midnight as the Java type of a time. */
  public static Object time(Duration span) {
    return span.isNegative() || span.toDays() > 0 ? span : LocalTime.ofNanoOfDay(span.toNanos());
  }

  static Object infinite(Kind kind, int sign) {
    return switch (kind) {
      case DATE -> sign > 0 ? LocalDate.MAX : LocalDate.MIN;
      case TIMESTAMP -> sign > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
      default -> sign > 0 ? OffsetDateTime.MAX : OffsetDateTime.MIN;
    };
  }

  /** Like {@link #infinity(Field)}, for a value of the Java type of {@code kind}. */
  public static int infinity(Object value, Kind kind) {
    return value.equals(infinite(kind, 1)) ? 1 : value.equals(infinite(kind, -1)) ? -1 : 0;
  }

  static void write(Object value, Kind kind, Bytes out) {
    int infinity = infinity(value, kind);
    try {
      if (infinity != 0 && kind == Kind.DATE) {
        out.putInt(infinity > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE);
      } else if (infinity != 0) {
        out.putLong(infinity > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
      } else if (value instanceof LocalDate date) {
        out.putInt((int) finite(days(date), Integer.MAX_VALUE));
      } else if (value instanceof LocalTime time) {
        write(Duration.ofNanos(time.toNanoOfDay()), kind, out);
      } else if (value instanceof Duration span) {
        write(span.toSeconds(), span.toNanosPart(), 0, out);
      } else {
        OffsetDateTime at =
            value instanceof LocalDateTime local
                ? local.atOffset(ZoneOffset.UTC)
                : (OffsetDateTime) value;
        write(
            at.toEpochSecond() - EPOCH_SECOND, at.getNano(), at.getOffset().getTotalSeconds(), out);
      }
    } catch (ArithmeticException e) {
      throw outOfRange();
    }
  }

  static Misfit outOfRange() {
    return new Misfit(Misfit.BAD_TIME, "the date or time is out of range");
  }

  private static long finite(long value, long infinity) {
    if (value >= infinity || value < -infinity) {
      throw outOfRange();
    }
    return value;
  }

  /** An instant in UTC. Those of the infinities, and Java's first and last, are infinite. */
  static OffsetDateTime inUtc(Instant instant) {
    if (instant.equals(Instant.MAX) || instant.equals(OffsetDateTime.MAX.toInstant())) {
      return OffsetDateTime.MAX;
    } else if (instant.equals(Instant.MIN) || instant.equals(OffsetDateTime.MIN.toInstant())) {
      return OffsetDateTime.MIN;
    }
    try {
      return instant.atOffset(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw outOfRange();
    }
  }

  private static void write(long seconds, int nanos, int offset, Bytes out) {
    long micros = Math.addExact(Math.multiplyExact(seconds, 1_000_000), nanos / 1000);
    out.putLong(finite(micros, Long.MAX_VALUE));
    if (nanos % 1000 != 0 || offset != 0) {
      out.putShort(nanos % 1000);
    }
    if (offset != 0) {
      out.putInt(offset);
    }
  }
}
