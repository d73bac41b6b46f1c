package dev.driftless.benchmarks.child;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/**
 * Has the server count what a quiet pipeline asks of source and target. Empty queries, such as a
 * pool's pings, are not counted.
 */
final class IdleQueries {
  private static final Duration SETTLING = Duration.ofSeconds(5);
  private static final Duration COUNTING = Duration.ofSeconds(15);
  private static final String COUNT =
      """
      SELECT sum(calls) FILTER (WHERE query !~* '^(BEGIN|COMMIT|ROLLBACK)'), sum(calls)
      FROM pg_stat_statements
      WHERE pg_get_userbyid(userid) IN (?, ?) AND query NOT LIKE '%pg_stat_statements%'""";

  private record Count(long queries, long statements) {}

  private IdleQueries() {}

  static Lap measure() throws SQLException, InterruptedException, ExecutionException {
    Endpoint from = Endpoint.fromEnvironment(Endpoint.SOURCE);
    try (Arrivals arrivals = new Arrivals();
        Connection source = from.connect();
        PreparedStatement count = source.prepareStatement(COUNT)) {
      count.setString(1, from.user());
      count.setString(2, Endpoint.fromEnvironment(Endpoint.TARGET).user());
      Latency.deliverOne(source, arrivals);
      Thread.sleep(SETTLING.toMillis());
      Count before = read(count);
      long start = System.nanoTime();
      Thread.sleep(COUNTING.toMillis());
      Count after = read(count);
      long nanos = System.nanoTime() - start;
      // A pipeline that has died is quiet too.
      Latency.deliverOne(source, arrivals);
      return new Lap(
          nanos,
          0,
          Map.of(
              Figure.IDLE_QUERIES,
              (after.queries() - before.queries()) * 1e9 / nanos,
              Figure.IDLE_STATEMENTS,
              (after.statements() - before.statements()) * 1e9 / nanos));
    }
  }

  private static Count read(PreparedStatement count) throws SQLException {
    try (ResultSet row = count.executeQuery()) {
      if (!row.next() || row.getLong(1) == 0) {
        throw new IllegalStateException("The server is not counting queries");
      }
      return new Count(row.getLong(1), row.getLong(2));
    }
  }
}
