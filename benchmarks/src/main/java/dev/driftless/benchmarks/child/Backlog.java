package dev.driftless.benchmarks.child;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * As many changes as the table has rows, in whole thousands: 50% inserts, 40% updates and 10%
 * deletes, 100 to a statement and transaction. No row changes twice. Updates and deletes are
 * scattered, inserts take new keys, and all are the same every time.
 */
public record Backlog(int rows) {
  private static final int STATEMENT_ROWS = 100;
  private static final String CYCLE = "UIUIDIUIUI";
  private static final String INSERT =
      """
      INSERT INTO orders
      SELECT n, n % 200000, 1 + n % 50, 'new', 'buyer' || n || '@example.com',
        CASE WHEN n % 10 > 0 THEN 'please leave with neighbour Müller, floor ' || n END,
        n % 100000 / 100.0, 1 + n % 1000 / 7.0, n % 2 = 0, DATE '2025-02-01',
        TIMESTAMP '2025-01-01' + n * INTERVAL '1.000001 s', TIMESTAMP '2025-01-09'
      FROM unnest(?) AS n""";
  private static final String UPDATE =
      """
      UPDATE orders SET status = 'amended', amount = amount + 1, updated_at = '2025-02-01'
      WHERE id = ANY (?)""";
  private static final String DELETE = "DELETE FROM orders WHERE id = ANY (?)";

  public int changes() {
    return rows - rows % (CYCLE.length() * STATEMENT_ROWS);
  }

  /** The key that the last transaction inserts last. */
  public long lastKey() {
    return rows + changes() / 2L;
  }

  public long rowsAfter() {
    return lastKey() - changes() / 10;
  }

  /** Writes it on a connection in auto-commit mode, and returns the nanoseconds that took. */
  public long write(Connection connection) throws SQLException {
    Iterator<Long> old = scatteredKeys(rows).iterator();
    Iterator<Long> fresh = LongStream.rangeClosed(rows + 1L, lastKey()).iterator();
    try (PreparedStatement insert = connection.prepareStatement(INSERT);
        PreparedStatement update = connection.prepareStatement(UPDATE);
        PreparedStatement delete = connection.prepareStatement(DELETE)) {
      long start = System.nanoTime();
      for (int i = 0; i < changes() / STATEMENT_ROWS; i++) {
        switch (CYCLE.charAt(i % CYCLE.length())) {
          case 'I' -> change(insert, fresh);
          case 'U' -> change(update, old);
          default -> change(delete, old);
        }
      }
      return System.nanoTime() - start;
    }
  }

  static List<Long> scatteredKeys(int rows) {
    List<Long> keys = new ArrayList<>(LongStream.rangeClosed(1, rows).boxed().toList());
    Collections.shuffle(keys, new Random(3));
    return keys;
  }

  /** Runs a statement that must change exactly so many rows. */
  static void execute(PreparedStatement statement, int rows) throws SQLException {
    int changed = statement.executeUpdate();
    if (changed != rows) {
      throw new IllegalStateException(changed + " rows changed, not " + rows + ": " + statement);
    }
  }

  private static void change(PreparedStatement statement, Iterator<Long> keys) throws SQLException {
    long[] some = new long[STATEMENT_ROWS];
    Arrays.setAll(some, i -> keys.next());
    statement.setObject(1, some);
    execute(statement, STATEMENT_ROWS);
  }
}
