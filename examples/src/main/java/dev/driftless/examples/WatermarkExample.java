package dev.driftless.examples;

import static dev.driftless.examples.PlainSql.execute;
import static dev.driftless.examples.PlainSql.print;

import dev.driftless.cdc.Watermark;
import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import java.sql.SQLException;

/**
 * A watermark follows a timestamp with SELECT alone. A resync brings the delete that it cannot see.
 */
public final class WatermarkExample {
  private static final String SHOP = "jdbc:h2:mem:shop";
  private static final String WAREHOUSE = "jdbc:h2:mem:warehouse";

  private WatermarkExample() {}

  public static void main(String[] args) throws SQLException {
    try (Database shop = Database.connect(SHOP);
        Database warehouse = Database.connect(WAREHOUSE)) {
      execute(
          SHOP,
          "CREATE TABLE orders (id INT PRIMARY KEY, status VARCHAR(9), updated_at TIMESTAMP)",
          "INSERT INTO orders VALUES (1, 'open', '2024-03-01 09:00:00')",
          "INSERT INTO orders VALUES (2, 'open', '2024-03-01 10:00:00')");

      try (Pipeline sales =
          Pipeline.named("sales")
              .from(Watermark.of(shop.table("orders"), "updated_at"))
              .to(JdbcWriter.into(warehouse).createMissingTables())
              .build()) {
        show("First load", sales.runOnce());

        execute(
            SHOP,
            "UPDATE orders SET status = 'paid', updated_at = '2024-03-02 08:00:00' WHERE id = 1",
            "DELETE FROM orders WHERE id = 2");
        show("After an update and a delete", sales.runOnce());

        System.out.println("Verified: " + sales.verify());
        show("After a resync", sales.resync());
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
