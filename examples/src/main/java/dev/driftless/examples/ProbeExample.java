package dev.driftless.examples;

import static dev.driftless.examples.PlainSql.execute;
import static dev.driftless.examples.PlainSql.print;

import dev.driftless.core.Pipeline;
import dev.driftless.core.Probe;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;

/** A probe of your own spares the load until the application has published a new price list. */
public final class ProbeExample {
  private static final String SHOP = "jdbc:h2:mem:shop";
  private static final String WAREHOUSE = "jdbc:h2:mem:warehouse";

  private ProbeExample() {}

  public static void main(String[] args) throws SQLException {
    try (Database shop = Database.connect(SHOP);
        Database warehouse = Database.connect(WAREHOUSE)) {
      execute(
          SHOP,
          "CREATE TABLE prices (id INT PRIMARY KEY, price NUMERIC(8, 2))",
          "INSERT INTO prices VALUES (1, 4.00)");

      // Any cheap value will do: the date of a file, the ETag of a page, the length of a queue.
      AtomicLong edition = new AtomicLong(1);
      Probe published = edition::get;

      try (Pipeline prices =
          Pipeline.named("prices")
              .when(published)
              .from(FullLoad.of(shop.table("prices")))
              .to(JdbcWriter.into(warehouse).createMissingTables())
              .build()) {
        print("First look: " + prices.runOnce().outcome(), WAREHOUSE, "prices");

        execute(SHOP, "UPDATE prices SET price = 4.40");
        print("With a draft: " + prices.runOnce().outcome(), WAREHOUSE, "prices");

        edition.incrementAndGet();
        print("Once it is published: " + prices.runOnce().outcome(), WAREHOUSE, "prices");
      }
    }
  }
}
