package dev.driftless.jdbc.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.driftless.core.ColumnType;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Times;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.Storage;
import java.time.LocalDate;
import java.util.Set;
import java.util.regex.Pattern;

/** Dates in the server's text, which may be no day of the calendar, such as 2019-00-00. */
final class MySqlDates {
  private MySqlDates() {}

  /** Writes a field for text of the form {@code 2024-02-29[ 13:00:00[.25]]}. */
  static void read(byte[] text, Kind kind, Bytes out) {
    int year = number(text, 0, 4);
    int month = number(text, 5, 7);
    int day = number(text, 8, 10);
    if (year == 0
        || month == 0
        || day == 0
        || (day > 28 && day > LocalDate.of(year, month, 1).lengthOfMonth())) {
      Values.write(new String(text, US_ASCII), Kind.OTHER, kind, out);
      return;
    }
    long days = Times.days(LocalDate.of(year, month, day));
    if (kind == Kind.DATE) {
      out.putInt(4).putInt((int) days);
      return;
    }
    long seconds = number(text, 11, 13) * 3600L + number(text, 14, 16) * 60L + number(text, 17, 19);
    out.putInt(8).putLong(days * Times.MICROS_PER_DAY + seconds * 1_000_000 + number(text, 20, 26));
  }

  /** Digits past the end of the text count as zeros. */
  private static int number(byte[] text, int from, int to) {
    int number = 0;
    for (int i = from; i < to; i++) {
      number = number * 10 + (i < text.length ? text[i] - '0' : 0);
    }
    return number;
  }

  /** Lets such dates through as they are, if they come from this family of databases. */
  static Storage storage(Storage calendar, ColumnType source, int fraction) {
    if (source.kind().isText() || !Set.of(MySql.MYSQL, MySql.MARIADB).contains(source.database())) {
      return calendar;
    }
    String time = calendar.kind() == Kind.DATE ? "00:00:00" : "\\d\\d:\\d\\d:\\d\\d";
    Pattern shape =
        Pattern.compile("\\d{4}-\\d\\d-\\d\\d( " + time + "(\\.\\d{0," + fraction + "}0*)?)?");
    return new Storage() {
      @Override
      public Kind kind() {
        return calendar.kind();
      }

      @Override
      public boolean takes(Field value) {
        return value.kind() == Kind.OTHER
            ? shape.matcher(Values.text(value)).matches()
            : calendar.takes(value);
      }

      @Override
      public void convert(Field value, boolean round, Bytes out) {
        calendar.convert(value, round, out);
      }
    };
  }
}
