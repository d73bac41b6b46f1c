package dev.driftless.jdbc;

import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads tables with plain SQL, into text that is the same for equal values in any database. */
final class PlainRows {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+\\.\\d+");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?)([+-]\\d\\d(?::\\d\\d)?)?)?");

  private PlainRows() {}

  /** The rows of a table, sorted. */
  static List<List<String>> of(TestDatabase database, String table) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      if (database.engine() == Engine.MARIADB || database.engine() == Engine.MYSQL) {
        statement.execute("SET time_zone = '+00:00'");
      }
      List<List<String>> rows = new ArrayList<>();
      try (ResultSet row =
          statement.executeQuery("SELECT * FROM " + database.engine().quote(table))) {
        while (row.next()) {
          List<String> values = new ArrayList<>();
          for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            values.add(value(row, i));
          }
          rows.add(values);
        }
      }
      rows.sort(Comparator.comparing(List::toString));
      return rows;
    }
  }

  private static String value(ResultSet row, int index) throws SQLException {
    String type = row.getMetaData().getColumnTypeName(index).toLowerCase(Locale.ROOT);
    if (type.matches(".*(blob|binary|bytea|geometry).*")) {
      byte[] bytes = row.getBytes(index);
      return bytes == null ? null : HexFormat.of().formatHex(bytes);
    }
    String text = row.getString(index);
    if (text == null) {
      return null;
    } else if (type.equals("year")) {
      return text.substring(0, 4);
    } else if (type.matches("bool.*|bit")) {
      return row.getBoolean(index) ? "1" : "0";
    } else if (NUMBER.matcher(text).matches()) {
      return new BigDecimal(text).stripTrailingZeros().toPlainString();
    }
    Matcher moment = MOMENT.matcher(text);
    if (moment.matches()) {
      return LocalDate.parse(moment.group(1))
          .atTime(moment.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(moment.group(2)))
          .toInstant(moment.group(3) == null ? ZoneOffset.UTC : ZoneOffset.of(moment.group(3)))
          .toString();
    }
    return text;
  }
}
