package dev.driftless.examples;

import static dev.driftless.examples.PlainSql.execute;
import static dev.driftless.examples.PlainSql.print;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import java.sql.SQLException;

/** A trigger queue keeps a warehouse in step with a shop. */
public final class Demo {
  private static final String SHOP = "jdbc:h2:mem:shop";
  private static final String WAREHOUSE = "jdbc:h2:mem:warehouse";

  private Demo() {}

  public static void main(String[] args) throws SQLException {
    try (Database shop = Database.connect(SHOP);
        Database warehouse = Database.connect(WAREHOUSE)) {
      execute(
          SHOP,
          "CREATE TABLE orders (id INT PRIMARY KEY, customer VARCHAR(40), total NUMERIC(8, 2))",
          "INSERT INTO orders VALUES (1, 'North', 12.50), (2, 'South', 99.00), (3, 'East', 7.25)");

      try (Pipeline sales =
          Pipeline.named("sales")
              .from(TriggerQueue.of(shop.table("orders")))
              .to(JdbcWriter.into(warehouse).createMissingTables())
              .build()) {
        show("First load", sales.runOnce());

        execute(
            SHOP,
            "INSERT INTO orders VALUES (4, 'West', 40.00)",
            "UPDATE orders SET total = 15.00 WHERE id = 1",
            "DELETE FROM orders WHERE id = 2");
        show("After an insert, an update and a delete", sales.runOnce());
      }
    }
  }

  private static void show(String title, SyncReport report) throws SQLException {
    print(
        title + ": " + report.written() + " written, " + report.deleted() + " deleted",
        WAREHOUSE,
        "orders");
  }
}
