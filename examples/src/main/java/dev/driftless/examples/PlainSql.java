package dev.driftless.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;

/** The application's side of an example: JDBC, with nothing of Driftless. */
final class PlainSql {
  private PlainSql() {}

  static void execute(String url, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Prints a title, and below it the rows of a table by their first column. */
  static void print(String title, String url, String table) throws SQLException {
    System.out.println(title);
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT * FROM " + table + " ORDER BY 1")) {
      while (row.next()) {
        StringJoiner line = new StringJoiner(" ", "  ", "");
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
          line.add(row.getString(i));
        }
        System.out.println(line);
      }
    }
  }
}
