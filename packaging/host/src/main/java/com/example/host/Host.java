package com.example.host;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Pipeline;
import dev.driftless.hashing.Synchronize;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.transport.HttpReceiver;
import dev.driftless.transport.HttpTransport;
import dev.driftless.transport.channel.Key;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Follows a table over HTTP, mends it with Synchronize, and fails if the target is ever wrong. */
public final class Host {
  private static final String SHOP = "jdbc:h2:mem:shop";
  private static final String WAREHOUSE = "jdbc:h2:mem:warehouse";

  private Host() {}

  public static void main(String[] args) throws Exception {
    String key = Key.generate();
    try (Database shop = Database.connect(SHOP);
        Database warehouse = Database.connect(WAREHOUSE)) {
      execute(SHOP, "CREATE TABLE orders (id INT PRIMARY KEY, item VARCHAR(9))");
      execute(SHOP, "INSERT INTO orders VALUES (1, 'nail'), (2, 'screw')");
      try (HttpReceiver receiver =
              HttpReceiver.on(new InetSocketAddress("localhost", 0), key)
                  .tables("ORDERS")
                  .into(JdbcWriter.into(warehouse).createMissingTables())
                  .start();
          Pipeline sales =
              Pipeline.named("sales")
                  .from(TriggerQueue.of(shop.table("orders")))
                  .to(HttpTransport.to(receiver.uri(), key))
                  .state(shop.stateStore())
                  .build()) {
        sales.runOnce();
        expect("1 nail, 2 screw");

        execute(SHOP, "UPDATE orders SET id = 3, item = 'bolt' WHERE id = 2");
        sales.runOnce();
        expect("1 nail, 3 bolt");
      }
      execute(WAREHOUSE, "UPDATE orders SET item = 'wrong'");
      Synchronize.table(warehouse.table("orders")).from(shop.table("orders")).update().run();
      expect("1 nail, 3 bolt");
    }
    System.out.printf(
        "  In sync on Java %s, from the %s path%n",
        Runtime.version().feature(), Pipeline.class.getModule().isNamed() ? "module" : "class");
  }

  private static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void expect(String rows) throws SQLException {
    try (Connection connection = DriverManager.getConnection(WAREHOUSE);
        Statement statement = connection.createStatement();
        ResultSet all =
            statement.executeQuery(
                "SELECT LISTAGG(id || ' ' || item, ', ') WITHIN GROUP (ORDER BY id) FROM orders")) {
      all.next();
      if (!rows.equals(all.getString(1))) {
        throw new IllegalStateException("The warehouse has " + all.getString(1) + ", not " + rows);
      }
    }
  }
}
