package dev.driftless.benchmarks.child;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Copies {@code orders} as a careful programmer would with plain JDBC: two threads, each streaming
 * half of the keys into batched inserts. Arguments: the source's and the target's driver options.
 */
public final class JdbcLoad {
  private static final int BATCH_ROWS = 2_048;
  private static final int COMMIT_ROWS = 25 * BATCH_ROWS;
  private static final String SELECT = "SELECT * FROM orders WHERE id BETWEEN ? AND ?";
  private static final String INSERT =
      "INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

  private final Endpoint from = Endpoint.fromEnvironment(Endpoint.SOURCE);
  private final Endpoint to = Endpoint.fromEnvironment(Endpoint.TARGET);
  private final String sourceOptions;
  private final String targetOptions;

  private JdbcLoad(String sourceOptions, String targetOptions) {
    this.sourceOptions = sourceOptions;
    this.targetOptions = targetOptions;
  }

  public static void main(String[] args) throws Exception {
    JdbcLoad load = new JdbcLoad(args[0], args[1]);
    Rehearsal.time(
        () -> {
          load.copyHalves();
          return 0L;
        });
  }

  private void copyHalves() throws SQLException, InterruptedException, ExecutionException {
    try (Connection source = connect(from, sourceOptions)) {
      long middle = middleKey(source);
      FutureTask<Long> upper =
          new FutureTask<>(
              () -> {
                try (Connection second = connect(from, sourceOptions)) {
                  return copy(second, middle + 1, Long.MAX_VALUE);
                }
              });
      new Thread(upper).start();
      long lower = copy(source, Long.MIN_VALUE, middle);
      System.out.println((lower + upper.get()) + " rows written");
    }
  }

  private static long middleKey(Connection source) throws SQLException {
    try (PreparedStatement select = source.prepareStatement("SELECT min(id), max(id) FROM orders");
        ResultSet bounds = select.executeQuery()) {
      bounds.next();
      return (bounds.getLong(1) + bounds.getLong(2)) / 2;
    }
  }

  private long copy(Connection source, long first, long last) throws SQLException {
    try (Connection target = connect(to, targetOptions);
        PreparedStatement select = source.prepareStatement(SELECT);
        PreparedStatement insert = target.prepareStatement(INSERT)) {
      select.setFetchSize(BATCH_ROWS);
      select.setLong(1, first);
      select.setLong(2, last);
      long count = 0;
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          bind(rows, insert);
          insert.addBatch();
          if (++count % BATCH_ROWS == 0) {
            insert.executeBatch();
          }
          if (count % COMMIT_ROWS == 0) {
            target.commit();
          }
        }
      }
      insert.executeBatch();
      target.commit();
      return count;
    }
  }

  private static void bind(ResultSet row, PreparedStatement insert) throws SQLException {
    insert.setLong(1, row.getLong(1));
    insert.setInt(2, row.getInt(2));
    insert.setInt(3, row.getInt(3));
    insert.setString(4, row.getString(4));
    insert.setString(5, row.getString(5));
    insert.setString(6, row.getString(6));
    insert.setBigDecimal(7, row.getBigDecimal(7));
    double weight = row.getDouble(8);
    if (row.wasNull()) {
      insert.setNull(8, Types.DOUBLE);
    } else {
      insert.setDouble(8, weight);
    }
    insert.setBoolean(9, row.getBoolean(9));
    insert.setObject(10, row.getObject(10, LocalDate.class), Types.DATE);
    insert.setObject(11, row.getObject(11, LocalDateTime.class), Types.TIMESTAMP);
    insert.setObject(12, row.getObject(12, LocalDateTime.class), Types.TIMESTAMP);
  }

  private static Connection connect(Endpoint endpoint, String options) throws SQLException {
    String url = endpoint.url() + (endpoint.url().contains("?") ? "&" : "?") + options;
    Connection connection = DriverManager.getConnection(url, endpoint.user(), endpoint.password());
    connection.setAutoCommit(false);
    return connection;
  }
}
