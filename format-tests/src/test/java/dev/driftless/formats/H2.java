package dev.driftless.formats;

import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A database in memory. Its name is fixed, since state remembers where a source is. */
final class H2 implements AutoCloseable {
  final String url;
  final Database database;

  H2(String name) {
    url = "jdbc:h2:mem:" + name;
    database = Database.connect(url, "sa", "");
  }

  static H2 shop(String name) {
    H2 shop = new H2(name);
    shop.execute(
        """
        CREATE TABLE customers (id int PRIMARY KEY, name varchar(9), "a""b" int);
        CREATE TABLE orders (id int PRIMARY KEY, customer int REFERENCES customers, total int);
        CREATE TABLE lines (id int PRIMARY KEY, order_id int REFERENCES orders, qty int);
        CREATE TABLE copy (id int PRIMARY KEY, name varchar(9), "a""b" int)""");
    return shop;
  }

  Table table(String name) {
    return database.table(name);
  }

  void execute(String sql) {
    rows(sql);
  }

  /** Each row as its values with spaces between them. */
  List<String> rows(String sql) {
    try (Connection connection = DriverManager.getConnection(url, "sa", "");
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  void saveTo(Path script) {
    execute("SCRIPT NOPASSWORDS NOSETTINGS NOVERSION TO '" + script + "' CHARSET 'UTF-8'");
  }

  H2 restoreFrom(Path script) {
    execute("RUNSCRIPT FROM '" + script + "' CHARSET 'UTF-8'");
    return this;
  }

  @Override
  public void close() {
    database.close();
  }
}
