package dev.driftless.examples;

import static dev.driftless.examples.PlainSql.execute;
import static dev.driftless.examples.PlainSql.print;

import dev.driftless.jdbc.Database;
import dev.driftless.replication.Child;
import dev.driftless.replication.Flow;
import dev.driftless.replication.Node;
import java.net.InetSocketAddress;
import java.sql.SQLException;

/** A head office and two shops, over HTTP: prices flow down, and sales flow up. */
public final class ReplicationExample {
  private static final String OFFICE = "jdbc:h2:mem:office";
  private static final String NORTH = "jdbc:h2:mem:north";
  private static final String SOUTH = "jdbc:h2:mem:south";

  private ReplicationExample() {}

  public static void main(String[] args) throws SQLException {
    try (Database officeDb = Database.connect(OFFICE);
        Database northDb = Database.connect(NORTH);
        Database southDb = Database.connect(SOUTH)) {
      execute(
          OFFICE,
          "CREATE TABLE prices (item VARCHAR(9) PRIMARY KEY, price NUMERIC(8, 2))",
          "CREATE TABLE sales (receipt VARCHAR(9) PRIMARY KEY, item VARCHAR(9))",
          "INSERT INTO prices VALUES ('nail', 0.05)");

      try (Node office =
              Node.root(officeDb, "HQ")
                  .table("prices", Flow.DOWN)
                  .table("sales", Flow.UP)
                  .listen(new InetSocketAddress("localhost", 0))
                  .build();
          Node north = join(office, northDb, "NORTH");
          Node south = join(office, southDb, "SOUTH")) {
        execute(OFFICE, "UPDATE prices SET price = 0.06");
        execute(NORTH, "INSERT INTO sales VALUES ('N-1', 'nail')");
        execute(SOUTH, "INSERT INTO sales VALUES ('S-1', 'nail')");

        // One round each. With start(), a node runs its own rounds.
        north.sync();
        south.sync();

        print("Prices in the north", NORTH, "prices");
        print("Prices in the south", SOUTH, "prices");
        print("Sales in the north", NORTH, "sales");
        print("Sales at the head office", OFFICE, "sales");
      }
    }
  }

  private static Node join(Node parent, Database database, String name) {
    String key = Node.newKey();
    String url = "http://localhost:" + parent.address().getPort();
    parent.url(url);
    parent.register(Child.named(name, key));
    Node child = Node.child(database, name, url, key).createMissingTables().build();
    child.sync();
    return child;
  }
}
