package dev.driftless.examples;

import static dev.driftless.examples.PlainSql.execute;
import static dev.driftless.examples.PlainSql.print;

import dev.driftless.core.Mask;
import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;

/** A full load replaces a table at each run, and leaves the private values behind. */
public final class FullLoadExample {
  private static final String SHOP = "jdbc:h2:mem:shop";
  private static final String WAREHOUSE = "jdbc:h2:mem:warehouse";

  private FullLoadExample() {}

  public static void main(String[] args) throws SQLException {
    try (Database shop = Database.connect(SHOP);
        Database warehouse = Database.connect(WAREHOUSE)) {
      execute(
          SHOP,
          "CREATE TABLE customers (id INT PRIMARY KEY, born DATE, password VARCHAR(40))",
          "INSERT INTO customers VALUES (1, '1980-05-17', 'tulip'), (2, '1992-11-03', 'maple')");

      try (Pipeline nightly =
          Pipeline.named("nightly")
              .from(FullLoad.of(shop.tables()).replacing())
              .to(JdbcWriter.into(warehouse).createMissingTables())
              .table(
                  "customers",
                  t -> t.mask("born", Mask.cutTo(ChronoUnit.YEARS)).exclude("password"))
              .build()) {
        show("First night", nightly.runOnce());

        execute(SHOP, "DELETE FROM customers WHERE id = 1");
        show("Second night", nightly.runOnce());
      }
    }
  }

  private static void show(String title, SyncReport report) throws SQLException {
    print(
        title + ": " + report.written() + " written, " + report.deleted() + " deleted",
        WAREHOUSE,
        "customers");
  }
}
