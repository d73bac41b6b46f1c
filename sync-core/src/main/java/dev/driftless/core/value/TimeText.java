package dev.driftless.core.value;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates and times as SQL writes them: {@code 2024-02-29 13:00:00.25+01:00}, with BC if need be. */
final class TimeText {
  private static final String CLOCK = ":(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?";
  private static final Pattern TIME = Pattern.compile("(-?)(\\d{1,9})" + CLOCK);
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "([+-]?\\d{4,9})-(\\d\\d)-(\\d\\d)(?:[ T](\\d\\d)"
              + CLOCK
              + " ?(Z|[+-]\\d\\d(?::?\\d\\d){0,2})?)?( BC)?");

  private TimeText() {}

  static void append(Field field, Bytes out) {
    long value = field.asLong();
    if (Times.infinity(field) != 0) {
      out.putText(value > 0 ? "infinity" : "-infinity");
      return;
    }
    if (field.kind() == Kind.TIME) {
      int nanos = Times.nanos(field);
      if (value < 0) {
        appendClock(nanos == 0 ? -value : -value - 1, (1000 - nanos) % 1000, out.putByte('-'));
      } else {
        appendClock(value, nanos, out);
      }
      return;
    }
    int offset = Times.offsetSeconds(field);
    // The offset is added within the day, as it could overflow the whole count.
    long days = Math.floorDiv(value, Times.MICROS_PER_DAY);
    long micros = Math.floorMod(value, Times.MICROS_PER_DAY) + offset * 1_000_000L;
    boolean dateOnly = field.kind() == Kind.DATE;
    LocalDate date =
        Times.date(dateOnly ? value : days + Math.floorDiv(micros, Times.MICROS_PER_DAY));
    int year = date.getYear();
    out.putDigits(year > 0 ? year : 1 - year, 4)
        .putPair('-', date.getMonthValue())
        .putPair('-', date.getDayOfMonth());
    if (!dateOnly) {
      out.putByte(' ');
      appendClock(Math.floorMod(micros, Times.MICROS_PER_DAY), Times.nanos(field), out);
    }
    if (field.kind() == Kind.INSTANT) {
      out.putText(offset == 0 ? "+00:00" : ZoneOffset.ofTotalSeconds(offset).getId());
    }
    if (year <= 0) {
      out.putText(" BC");
    }
  }

  private static void appendClock(long micros, int nanos, Bytes out) {
    long seconds = micros / 1_000_000;
    out.putDigits(seconds / 3600, 2)
        .putPair(':', (int) (seconds / 60 % 60))
        .putPair(':', (int) (seconds % 60));
    int fraction = (int) (micros % 1_000_000) * 1000 + nanos;
    if (fraction != 0) {
      int width = 9;
      for (; fraction % 10 == 0; fraction /= 10) {
        width--;
      }
      out.putByte('.').putDigits(fraction, width);
    }
  }

  static Object parseTime(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches() || number(time, 3) > 59 || number(time, 4) > 59) {
      throw new Misfit(Misfit.BAD_TIME, "the text is not a time");
    }
    Duration span =
        Duration.ofSeconds(
            number(time, 2) * 3600L + number(time, 3) * 60L + number(time, 4), nanos(time, 5));
    return Times.time(time.group(1).isEmpty() ? span : span.negated());
  }

  /** Reads a date or a timestamp. One without an offset is in UTC. */
  static OffsetDateTime parseInstant(String text) {
    if (text.equals("infinity") || text.equals("-infinity")) {
      return text.startsWith("-") ? OffsetDateTime.MIN : OffsetDateTime.MAX;
    }
    Matcher at = TIMESTAMP.matcher(text);
    if (!at.matches() || (at.group(9) != null && number(at, 1) < 1)) {
      throw new Misfit(Misfit.BAD_TIME, "the text is not a date of the form 2024-12-31");
    }
    try {
      return OffsetDateTime.of(
          at.group(9) == null ? number(at, 1) : 1 - number(at, 1),
          number(at, 2),
          number(at, 3),
          number(at, 4),
          number(at, 5),
          number(at, 6),
          nanos(at, 7),
          at.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(at.group(8)));
    } catch (DateTimeException e) {
      throw new Misfit(Misfit.BAD_TIME, "the calendar has no such date or time");
    }
  }

  private static int number(Matcher match, int group) {
    return match.group(group) == null ? 0 : Integer.parseInt(match.group(group));
  }

  private static int nanos(Matcher match, int group) {
    String digits = match.group(group);
    return digits == null ? 0 : Integer.parseInt((digits + "00000000").substring(0, 9));
  }
}
