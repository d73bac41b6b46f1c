package dev.driftless.cdc.internal.probe;

import dev.driftless.cdc.internal.CdcDialects;
import dev.driftless.core.Probe;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.LogContext;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A probe that is one query. */
public final class QueryProbe implements Probe {
  static final String FULL_SCAN = "The query makes a full scan, so its cost grows with the table";

  private static final long CANCEL_MILLIS = 100;
  private static final int CANCELS = 9;

  private final Connections database;
  private final String query;
  private final Function<Transaction, List<String>> findings;

  QueryProbe(Connections database, String query, Function<Transaction, List<String>> findings) {
    this.database = database;
    this.query = query;
    this.findings = findings;
  }

  public static Probe custom(Connections database, String sql) {
    String query = QueryText.single(sql, CdcDialects.of(database).syntax());
    return new QueryProbe(
        database,
        query,
        tx -> CdcDialects.of(database).scans(tx, query) ? List.of(FULL_SCAN) : List.of());
  }

  @Override
  public List<String> findings() {
    return database.read(findings);
  }

  @Override
  public Object observe() throws InterruptedException {
    return observe(timing().timeout());
  }

  /**
   * The query has its own thread, since an interrupt stops no driver, and closes an embedded H2.
   */
  @Override
  public Object observe(Duration timeout) throws InterruptedException {
    Queue<Statement> running = new ConcurrentLinkedQueue<>();
    AtomicBoolean abandoned = new AtomicBoolean();
    FutureTask<Object> task =
        new FutureTask<>(
            () ->
                database.read(
                    tx ->
                        CdcDialects.of(database)
                            .readOnly(tx, () -> abandoned.get() ? List.of() : read(tx, running))));
    Thread thread = new Thread(LogContext.inherited(task), "driftless-probe-query");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new SyncException(e.toString(), e);
    } catch (TimeoutException e) {
      throw new SyncException("it gave no answer in " + timeout, e);
    } finally {
      abandoned.set(true);
      task.cancel(false);
      // A cancel that comes just before the query starts is lost, so it is repeated.
      for (int i = 0; i < CANCELS && thread.isAlive(); i++) {
        if (task.isCancelled()) {
          running.forEach(QueryProbe::cancel);
        }
        thread.join(CANCEL_MILLIS);
      }
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      LoggerFactory.getLogger(QueryProbe.class)
          .debug("Could not cancel a probe's query: {}", e.getMessage());
    }
  }

  private List<@Nullable Object> read(Transaction tx, Queue<Statement> running) {
    return tx.call(
        () -> {
          try (Statement statement = tx.connection().createStatement()) {
            running.add(statement);
            statement.setMaxRows(2);
            try (ResultSet row = statement.executeQuery(query)) {
              if (!row.next()) {
                throw new SyncException("its query gave no row, and must give one");
              }
              List<@Nullable Object> values = new ArrayList<>();
              for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(value(row, i));
              }
              if (row.next()) {
                throw new SyncException("its query gave several rows, and must give one");
              }
              return values;
            }
          }
        });
  }

  /**
   * Numbers and bytes as they are, and the rest as the database's text, which no zone can change.
   */
  private static @Nullable Object value(ResultSet row, int index) throws SQLException {
    return switch (row.getMetaData().getColumnType(index)) {
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.NUMERIC,
          Types.DECIMAL,
          Types.DOUBLE ->
          row.getObject(index);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> row.getBytes(index);
      default -> row.getString(index);
    };
  }
}
