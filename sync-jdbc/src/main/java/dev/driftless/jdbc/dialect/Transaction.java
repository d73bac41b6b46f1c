package dev.driftless.jdbc.dialect;

import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One transaction on a borrowed connection, which goes back as it came. Its methods throw {@link
 * PassingFault}, {@link RowFault} or {@link SyncException} in place of {@link SQLException}. For
 * one thread at a time; whoever begins it closes it.
 */
public final class Transaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  /** Work with JDBC. */
  public interface Work<T> {
    T run() throws SQLException;
  }

  /** Work with JDBC that has no result. */
  public interface Action {
    void run() throws SQLException;
  }

  /** Reads the current row. */
  public interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final Dialect dialect;
  private final PoolMeter meter;
  private final long borrowedAt = System.nanoTime();
  private final Deque<Action> undo = new ArrayDeque<>();
  private int temporaryNames;
  private String lastSqlState = "";
  private boolean open;
  private boolean closed;

  private Transaction(Connection connection, Dialect dialect, PoolMeter meter) {
    this.meter = meter;
    this.connection = connection;
    this.dialect = dialect;
  }

  /**
   * Borrows a connection and begins.
   *
   * @param silence how long the server may say nothing before the connection counts as lost
   * @param idleLimit how long this side may say nothing before the server rolls back
   */
  public static Transaction begin(
      DataSource pool,
      PoolMeter meter,
      Dialect dialect,
      Access access,
      Duration silence,
      Duration lockWait,
      Duration idleLimit) {
    Transaction tx;
    long asked = System.nanoTime();
    try {
      tx = new Transaction(pool.getConnection(), dialect, meter);
      meter.borrowed(tx.borrowedAt - asked);
    } catch (SQLException e) {
      throw failure(dialect, e);
    }
    try {
      tx.run(
          () -> {
            tx.borrow(silence, access == Access.STATEMENT);
            if (access != Access.STATEMENT) {
              dialect.sessions().begin(tx, access, lockWait, idleLimit);
            }
          });
      return tx;
    } catch (RuntimeException e) {
      tx.close();
      throw e;
    }
  }

  private void borrow(Duration silence, boolean autoCommit) throws SQLException {
    int timeout = connection.getNetworkTimeout();
    undo.push(() -> connection.setNetworkTimeout(Runnable::run, timeout));
    connection.setNetworkTimeout(
        Runnable::run, (int) Math.min(Integer.MAX_VALUE, silence.toMillis()));
    if (connection.getAutoCommit() != autoCommit) {
      connection.setAutoCommit(autoCommit);
      undo.push(() -> connection.setAutoCommit(!autoCommit));
    } else if (!autoCommit) {
      // A pool's own check or set-up statement may have left a transaction open.
      connection.commit();
    }
    open = !autoCommit;
  }

  public Connection connection() {
    return connection;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Runs an action after the commit or rollback, and before those that were added earlier. */
  public void afterwards(Action action) {
    undo.push(action);
  }

  /** Gives the connection one of JDBC's isolation levels until it goes back. */
  public void isolate(int level) throws SQLException {
    int before = connection.getTransactionIsolation();
    if (level != before) {
      undo.push(() -> connection.setTransactionIsolation(before));
      connection.setTransactionIsolation(level);
    }
  }

  /** A name for a temporary table that this transaction has not used yet. */
  public String temporaryName() {
    return "driftless_tmp_" + ++temporaryNames;
  }

  public <T> T call(Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  public void run(Action action) {
    try {
      action.run();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private SyncException failed(SQLException e) {
    lastSqlState = Objects.requireNonNullElse(e.getSQLState(), "");
    return failure(dialect, e);
  }

  /** That of its latest error, or empty. */
  public String lastSqlState() {
    return lastSqlState;
  }

  /** Runs a statement and returns its count of rows. */
  public long execute(String sql, @Nullable Object... parameters) {
    return call(
        () -> {
          if (parameters.length > 0) {
            try (PreparedStatement statement = prepare(sql, parameters)) {
              return (long) statement.executeUpdate();
            }
          }
          try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return dialect.count(statement);
          }
        });
  }

  public <T> List<T> query(String sql, Reader<T> reader, @Nullable Object... parameters) {
    return query(() -> prepare(sql, parameters), reader);
  }

  public <T> List<T> query(Sql sql, Reader<T> reader) {
    return query(() -> sql.prepare(connection), reader);
  }

  private <T> List<T> query(Work<PreparedStatement> prepared, Reader<T> reader) {
    return call(
        () -> {
          try (PreparedStatement statement = prepared.run();
              ResultSet rows = statement.executeQuery()) {
            List<T> result = new ArrayList<>();
            while (rows.next()) {
              result.add(reader.read(rows));
            }
            return result;
          }
        });
  }

  /** The first column of each row, as text. */
  public List<String> strings(String sql, @Nullable Object... parameters) {
    return query(sql, row -> row.getString(1), parameters);
  }

  private PreparedStatement prepare(String sql, @Nullable Object[] parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  /**
   * Runs work under a savepoint, and undoes it if it throws {@link RowFault}, which is returned.
   */
  public Optional<Fault> attempt(Runnable work) {
    Savepoint before = call(connection::setSavepoint);
    Optional<Fault> fault = Optional.empty();
    try {
      work.run();
    } catch (RowFault e) {
      run(() -> dialect.sessions().rollBack(this, before, e.fault()));
      fault = Optional.of(e.fault());
    }
    run(() -> dialect.sessions().release(this, before));
    return fault;
  }

  /** Commits. Nothing but {@link #close()} may follow. */
  public void commit() {
    run(connection::commit);
    open = false;
  }

  /** Rolls back unless committed, and gives the connection back. It never throws. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    meter.returned(System.nanoTime() - borrowedAt);
    try (connection) {
      try {
        if (open) {
          connection.rollback();
        }
        for (Action action : undo) {
          action.run();
        }
      } catch (SQLException | RuntimeException e) {
        // Nobody else must get a connection that is not as it was.
        connection.abort(Runnable::run);
        throw e;
      }
    } catch (SQLException | RuntimeException e) {
      LOG.debug("Gave up a connection to {}: {}", dialect.name(), e.getClass().getName());
    }
  }

  /** The driver's exception stays behind, since its message can quote whole rows. */
  static SyncException failure(Dialect dialect, SQLException e) {
    SQLException first =
        e instanceof BatchUpdateException && e.getNextException() != null
            ? e.getNextException()
            : e;
    Fault fault = dialect.classify(first);
    if (fault.cause() != Fault.Cause.PASSING && fault.cause() != Fault.Cause.OTHER) {
      return new RowFault(fault);
    }
    SQLException cause = new SQLException(fault.text(), fault.sqlState(), first.getErrorCode());
    cause.setStackTrace(first.getStackTrace());
    String message = dialect.name() + ": " + fault.message();
    return fault.cause() == Fault.Cause.PASSING
        ? new PassingFault(message, cause)
        : new SyncException(message, cause);
  }
}
