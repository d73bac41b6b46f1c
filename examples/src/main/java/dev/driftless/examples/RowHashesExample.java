package dev.driftless.examples;

import static dev.driftless.examples.PlainSql.execute;
import static dev.driftless.examples.PlainSql.print;

import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncReport;
import dev.driftless.hashing.RowHashes;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import java.sql.SQLException;

/**
 * Row hashes find changes with no trigger and no timestamp, and only in the columns that matter.
 */
public final class RowHashesExample {
  private static final String SHOP = "jdbc:h2:mem:shop";
  private static final String WAREHOUSE = "jdbc:h2:mem:warehouse";

  private RowHashesExample() {}

  public static void main(String[] args) throws SQLException {
    try (Database shop = Database.connect(SHOP);
        Database warehouse = Database.connect(WAREHOUSE)) {
      execute(
          SHOP,
          "CREATE TABLE items (id INT PRIMARY KEY, price NUMERIC(8, 2), views INT)",
          "INSERT INTO items VALUES (1, 4.00, 0), (2, 6.50, 0), (3, 9.90, 0)");

      try (Pipeline prices =
          Pipeline.named("prices")
              .from(RowHashes.of(shop.table("items")).attributes("price"))
              .to(JdbcWriter.into(warehouse).createMissingTables())
              .build()) {
        show("First load", prices.runOnce());

        execute(SHOP, "UPDATE items SET views = 70");
        show("After more views", prices.runOnce());

        execute(
            SHOP, "UPDATE items SET price = 3.50 WHERE id = 1", "DELETE FROM items WHERE id = 3");
        show("After a new price and a delete", prices.runOnce());
      }
    }
  }

  private static void show(String title, SyncReport report) throws SQLException {
    print(
        title + ": " + report.written() + " written, " + report.deleted() + " deleted",
        WAREHOUSE,
        "items");
  }
}
