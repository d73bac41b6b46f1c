package dev.driftless.examples;

import static dev.driftless.examples.PlainSql.execute;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Receipt;
import dev.driftless.core.Row;
import dev.driftless.core.Transport;
import dev.driftless.jdbc.Database;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A transport of your own feeds a search index, here a map, and rejects what that cannot take. */
public final class TransportExample {
  private static final String SHOP = "jdbc:h2:mem:shop";

  private TransportExample() {}

  public static void main(String[] args) throws SQLException {
    Map<String, String> index = new TreeMap<>();
    Transport toIndex =
        batch -> {
          for (Row row : batch.rows()) {
            String sku = Objects.requireNonNull(row.getString("sku"));
            if (row.isDeletion()) {
              index.remove(sku);
            } else if (!isNameless(row)) {
              index.put(sku, row.getString("name"));
            }
          }
          return Receipt.accepted()
              .rejectIf(batch, TransportExample::isNameless, "it needs a name");
        };

    try (Database shop = Database.connect(SHOP)) {
      execute(
          SHOP,
          "CREATE TABLE items (sku VARCHAR(9) PRIMARY KEY, name VARCHAR(40))",
          "INSERT INTO items VALUES ('A1', 'nail'), ('B2', 'screw'), ('C3', NULL)");

      try (Pipeline search =
          Pipeline.named("search")
              .from(TriggerQueue.of(shop.table("items")))
              .to(toIndex)
              .state(shop.stateStore())
              .continueOnErrors(10)
              .build()) {
        search.runOnce();
        System.out.println("Index " + index + ", rejects " + search.rejects());

        execute(
            SHOP,
            "UPDATE items SET name = 'washer' WHERE sku = 'C3'",
            "DELETE FROM items WHERE sku = 'A1'");
        search.runOnce();
        System.out.println("Index " + index + ", rejects " + search.rejects());
      }
    }
  }

  private static boolean isNameless(Row row) {
    return !row.isDeletion() && row.isNull("name");
  }
}
