package dev.driftless.examples;

import static dev.driftless.examples.PlainSql.execute;
import static dev.driftless.examples.PlainSql.print;

import dev.driftless.hashing.Synchronize;
import dev.driftless.hashing.SynchronizeReport;
import dev.driftless.jdbc.Database;
import java.sql.SQLException;

/** Synchronize makes two tables agree. A row that does not fit costs only that row. */
public final class SynchronizeExample {
  private static final String SHOP = "jdbc:h2:mem:shop";
  private static final String WAREHOUSE = "jdbc:h2:mem:warehouse";

  private SynchronizeExample() {}

  public static void main(String[] args) throws SQLException {
    try (Database shop = Database.connect(SHOP);
        Database warehouse = Database.connect(WAREHOUSE)) {
      execute(
          SHOP,
          "CREATE TABLE stock (id INT PRIMARY KEY, name VARCHAR(40), price NUMERIC(8, 3))",
          "INSERT INTO stock VALUES (1, 'nail', 0.05), (2, 'screw', 0.08), (3, 'washer', 0.015)",
          "INSERT INTO stock VALUES (4, 'countersunk bolt', 0.40)");
      execute(
          WAREHOUSE,
          "CREATE TABLE stock (id INT PRIMARY KEY, name VARCHAR(10), price NUMERIC(8, 2))",
          "INSERT INTO stock VALUES (1, 'nail', 0.04), (9, 'rivet', 0.10)");

      SynchronizeReport report =
          Synchronize.table(warehouse.table("stock"))
              .from(shop.table("stock"))
              .insert()
              .update()
              .delete()
              .continueOnErrors(10)
              .run();

      print(
          "%s inserted, %s updated, %s deleted"
              .formatted(report.inserted(), report.updated(), report.deleted()),
          WAREHOUSE,
          "stock");
      report.rejects().forEach(reject -> System.out.println("Rejected " + reject));
    }
  }
}
