package dev.driftless.examples;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Keeps a warehouse in step with a shop, both in memory, and prints the warehouse after each run.
 */
public final class Demo {
  private static final String SHOP = "jdbc:h2:mem:shop";
  private static final String WAREHOUSE = "jdbc:h2:mem:warehouse";

  private Demo() {}

  public static void main(String[] args) throws SQLException {
    run(System.out);
  }

  static void run(PrintStream out) throws SQLException {
    try (Database shop = Database.connect(SHOP);
        Database warehouse = Database.connect(WAREHOUSE)) {
      execute(
          "CREATE TABLE orders (id INT PRIMARY KEY, customer VARCHAR(40), total NUMERIC(8, 2))");
      execute(
          "INSERT INTO orders VALUES (1, 'North', 12.50), (2, 'South', 99.00), (3, 'East', 7.25)");

      try (Pipeline sales =
          Pipeline.named("sales")
              .from(TriggerQueue.of(shop.table("orders")))
              .to(JdbcWriter.into(warehouse).createMissingTables())
              .build()) {
        print("First load", sales.runOnce(), out);

        execute("INSERT INTO orders VALUES (4, 'West', 40.00)");
        execute("UPDATE orders SET total = 15.00 WHERE id = 1");
        execute("DELETE FROM orders WHERE id = 2");
        print("After an insert, an update and a delete", sales.runOnce(), out);
      }
    }
  }

  private static void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(SHOP);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void print(String title, SyncReport report, PrintStream out) throws SQLException {
    out.println(title + ": " + report.written() + " written, " + report.deleted() + " deleted");
    try (Connection connection = DriverManager.getConnection(WAREHOUSE);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT * FROM orders ORDER BY id")) {
      while (row.next()) {
        out.println(
            "  "
                + row.getInt("id")
                + " "
                + row.getString("customer")
                + " "
                + row.getBigDecimal("total"));
      }
    }
  }
}
