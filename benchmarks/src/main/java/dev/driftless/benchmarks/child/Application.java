package dev.driftless.benchmarks.child;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;

/** Writes the backlog, then updates single rows for a while. Argument: the rows in the table. */
public final class Application {
  private static final Duration UPDATING = Duration.ofSeconds(3);

  private Application() {}

  public static void main(String[] args) throws IOException, SQLException {
    Backlog backlog = new Backlog(Integer.parseInt(args[0]));
    long start = System.nanoTime();
    try (Connection source = Endpoint.fromEnvironment(Endpoint.SOURCE).connect()) {
      double seconds = backlog.write(source) / 1e9;
      double rate = updateRate(source, backlog);
      new Lap(
              System.nanoTime() - start,
              0,
              Map.of(Figure.BACKLOG_SECONDS, seconds, Figure.UPDATE_RATE, rate))
          .report();
    }
  }

  /** Updates the rows that the backlog inserted, since none of them is deleted. */
  private static double updateRate(Connection source, Backlog backlog) throws SQLException {
    Random random = new Random(4);
    try (PreparedStatement update =
        source.prepareStatement("UPDATE orders SET quantity = quantity + 1 WHERE id = ?")) {
      long start = System.nanoTime();
      long updates = 0;
      while (System.nanoTime() - start < UPDATING.toNanos()) {
        update.setLong(1, 1 + random.nextLong(backlog.rows(), backlog.lastKey()));
        Backlog.execute(update, 1);
        updates++;
      }
      return updates * 1e9 / (System.nanoTime() - start);
    }
  }
}
