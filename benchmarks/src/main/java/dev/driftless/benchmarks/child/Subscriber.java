package dev.driftless.benchmarks.child;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/**
 * Enables the subscription, and waits until the backlog's last row is visible: transactions are
 * applied in commit order. Argument: the rows in the table.
 */
public final class Subscriber {
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private Subscriber() {}

  public static void main(String[] args) throws IOException, SQLException, InterruptedException {
    try (Connection target = Endpoint.fromEnvironment(Endpoint.TARGET).connect();
        Statement statement = target.createStatement();
        PreparedStatement last = target.prepareStatement("SELECT 1 FROM orders WHERE id = ?")) {
      last.setLong(1, new Backlog(Integer.parseInt(args[0])).lastKey());
      long start = System.nanoTime();
      statement.execute("ALTER SUBSCRIPTION orders ENABLE");
      while (!finds(last)) {
        if (System.nanoTime() - start > LIMIT.toNanos()) {
          throw new IllegalStateException("The subscription has not caught up in " + LIMIT);
        }
        Thread.sleep(10);
      }
      new Lap(System.nanoTime() - start, 0).report();
    }
  }

  private static boolean finds(PreparedStatement query) throws SQLException {
    try (ResultSet row = query.executeQuery()) {
      return row.next();
    }
  }
}
