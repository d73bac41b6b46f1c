package dev.driftless.benchmarks.shapes;

import static java.util.stream.Collectors.joining;

import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * The baseline: a batch copy with the drivers' fastest options, on connections that stay open. One
 * thread reads, and two write in turn. It keeps no state, and sees no deletes.
 */
final class Loop implements AutoCloseable {
  private final Shape shape;
  private final Engine engine;
  private final Connection source;
  private final List<Writer> writers = new ArrayList<>();

  Loop(Shape shape, TestDatabase from, TestDatabase to) throws SQLException {
    this.shape = shape;
    this.engine = from.engine();
    this.source = connect(from);
    for (int i = engine == Engine.SQLITE ? 1 : 0; i < 2; i++) {
      writers.add(new Writer(connect(to)));
    }
  }

  static Connection connect(TestDatabase database) throws SQLException {
    String options =
        switch (database.engine()) {
          case POSTGRESQL ->
              "reWriteBatchedInserts=true&prepareThreshold=-1&stringtype=unspecified";
          case MARIADB -> "useServerPrepStmts=true&useBulkStmts=true";
          case MYSQL -> "rewriteBatchedStatements=true&useCursorFetch=true";
          default -> "";
        };
    String url = database.url();
    Connection connection =
        DriverManager.getConnection(
            options.isEmpty() ? url : url + (url.contains("?") ? "&" : "?") + options,
            database.user(),
            database.password());
    connection.setAutoCommit(false);
    return connection;
  }

  /**
   * Copies the rows that meet a condition.
   *
   * @param badRows whether a batch may fail, and then goes row by row
   */
  void copy(String condition, boolean upsert, boolean badRows)
      throws SQLException, InterruptedException, ExecutionException {
    List<Type> types = shape.types();
    int turn = 0;
    for (String table : shape.names()) {
      String sql = upsert ? upsert(table) : shape.insert(table);
      try (PreparedStatement select =
          source.prepareStatement("SELECT * FROM " + table + " WHERE " + condition)) {
        select.setFetchSize(shape.batchRows());
        try (ResultSet row = select.executeQuery()) {
          for (boolean more = row.next(); more; ) {
            List<Object[]> batch = new ArrayList<>();
            for (; more && batch.size() < shape.batchRows(); more = row.next()) {
              Object[] values = new Object[types.size()];
              for (int i = 0; i < values.length; i++) {
                values[i] = types.get(i).read(engine, row, i + 1);
              }
              batch.add(values);
            }
            writers.get(turn++ % writers.size()).start(sql, batch, badRows);
          }
        }
      }
    }
    source.rollback();
    for (Writer writer : writers) {
      writer.last.get();
    }
  }

  private String upsert(String table) {
    String key = String.join(", ", shape.keyColumns());
    return switch (engine) {
      case H2 -> shape.insert(table + " KEY (" + key + ")").replaceFirst("INSERT", "MERGE");
      case MARIADB, MYSQL ->
          shape.insert(table) + " ON DUPLICATE KEY UPDATE " + set("%1$s = VALUES(%1$s)");
      default ->
          shape.insert(table)
              + " ON CONFLICT (%s) DO UPDATE SET %s".formatted(key, set("%1$s = excluded.%1$s"));
    };
  }

  private String set(String assignment) {
    return shape.otherColumns().stream().map(assignment::formatted).collect(joining(", "));
  }

  @Override
  public void close() throws SQLException {
    source.close();
    for (Writer writer : writers) {
      writer.thread.shutdown();
      writer.target.close();
    }
  }

  private static final class Writer {
    private final Connection target;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private Future<?> last = thread.submit(() -> {});

    Writer(Connection target) {
      this.target = target;
    }

    void start(String sql, List<Object[]> batch, boolean badRows)
        throws InterruptedException, ExecutionException {
      last.get();
      last =
          thread.submit(
              () -> {
                try (PreparedStatement insert = target.prepareStatement(sql)) {
                  if (!badRows) {
                    write(insert, batch);
                  } else if (!passes(insert, batch)) {
                    for (Object[] row : batch) {
                      passes(insert, List.<Object[]>of(row));
                    }
                  }
                }
                // Two open transactions could wait for each other's locks on gaps or pages.
                target.commit();
                return null;
              });
    }

    private boolean passes(PreparedStatement insert, List<Object[]> rows) throws SQLException {
      Savepoint before = target.setSavepoint();
      try {
        write(insert, rows);
        target.releaseSavepoint(before);
        return true;
      } catch (SQLException refused) {
        target.rollback(before);
        insert.clearBatch();
        return false;
      }
    }

    private static void write(PreparedStatement insert, List<Object[]> rows) throws SQLException {
      for (Object[] row : rows) {
        for (int i = 0; i < row.length; i++) {
          insert.setObject(i + 1, row[i]);
        }
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
}
