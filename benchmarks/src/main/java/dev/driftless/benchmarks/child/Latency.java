package dev.driftless.benchmarks.child;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * Updates 200 rows a second while a contestant follows, and times each from the return of its
 * commit until it is visible in the target.
 */
final class Latency {
  private static final int RATE = 200;
  private static final int WARM_UP = 3 * RATE;
  private static final int MEASURED = 10 * RATE;

  private static final String STAMP = "UPDATE orders SET customer_id = ? WHERE id = ?";

  private Latency() {}

  static Lap measure(int rows) throws SQLException, InterruptedException, ExecutionException {
    List<Long> keys = Backlog.scatteredKeys(rows);
    try (Arrivals arrivals = new Arrivals();
        Connection source = Endpoint.fromEnvironment(Endpoint.SOURCE).connect();
        PreparedStatement update = source.prepareStatement(STAMP)) {
      int first = deliverOne(source, arrivals) + 1;
      long[] committed = new long[WARM_UP + MEASURED];
      long start = System.nanoTime();
      for (int i = 0; i < committed.length; i++) {
        TimeUnit.NANOSECONDS.sleep(start + i * 1_000_000_000L / RATE - System.nanoTime());
        stamp(update, keys.get(i % rows), first + i);
        committed[i] = System.nanoTime();
      }
      Timings delays = new Timings();
      for (int i = WARM_UP; i < committed.length; i++) {
        delays.add(arrivals.await(first + i) - committed[i]);
      }
      return new Lap(
          System.nanoTime() - start,
          0,
          Map.of(Figure.P50, delays.percentile(50), Figure.P99, delays.percentile(99)));
    }
  }

  /**
   * Shows that the contestant is following: makes a change, waits for it, and returns its stamp.
   */
  static int deliverOne(Connection source, Arrivals arrivals)
      throws SQLException, InterruptedException, ExecutionException {
    int stamp = unusedStamp(source);
    try (PreparedStatement update = source.prepareStatement(STAMP)) {
      stamp(update, 1, stamp);
    }
    arrivals.await(stamp);
    return stamp;
  }

  /** Stamps never repeat, so a change resent from an earlier run cannot pass for a new one. */
  private static int unusedStamp(Connection source) throws SQLException {
    try (Statement statement = source.createStatement();
        ResultSet row = statement.executeQuery("SELECT max(customer_id) + 1 FROM orders")) {
      row.next();
      return row.getInt(1);
    }
  }

  private static void stamp(PreparedStatement update, long key, int stamp) throws SQLException {
    update.setInt(1, stamp);
    update.setLong(2, key);
    Backlog.execute(update, 1);
  }
}
