package dev.driftless.benchmarks.child;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Hears when changes become visible in the target. A trigger there notifies each row's {@code
 * customer_id}, and PostgreSQL sends that only once the commit is flushed and visible. Polling
 * would cost CPU, and commit timestamps are taken before the flush.
 */
public final class Arrivals implements AutoCloseable {
  public static final String TRIGGER =
      """
      CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN PERFORM pg_notify('arrivals', NEW.customer_id::text); RETURN NULL; END $$;
      CREATE TRIGGER announce AFTER INSERT OR UPDATE ON orders
        FOR EACH ROW EXECUTE FUNCTION announce()""";

  private final Map<Integer, CompletableFuture<Long>> times = new ConcurrentHashMap<>();
  private final Connection target;
  private final FutureTask<Boolean> listening = new FutureTask<>(this::listen);
  private volatile boolean closed;

  Arrivals() throws SQLException {
    target = Endpoint.fromEnvironment(Endpoint.TARGET).connect();
    try (Statement statement = target.createStatement()) {
      statement.execute("LISTEN arrivals");
    }
    new Thread(listening, "arrivals").start();
  }

  /** Waits for the row with this stamp, and returns the {@link System#nanoTime} of its arrival. */
  long await(int stamp) throws InterruptedException, ExecutionException {
    try {
      return timeOf(stamp).get(1, TimeUnit.MINUTES);
    } catch (TimeoutException e) {
      throw new IllegalStateException("Change " + stamp + " did not arrive in a minute", e);
    }
  }

  private boolean listen() throws SQLException {
    PGConnection connection = target.unwrap(PGConnection.class);
    while (!closed) {
      PGNotification[] heard = connection.getNotifications(200);
      long now = System.nanoTime();
      for (PGNotification each : heard) {
        timeOf(Integer.parseInt(each.getParameter())).complete(now);
      }
    }
    return true;
  }

  private CompletableFuture<Long> timeOf(int stamp) {
    return times.computeIfAbsent(stamp, key -> new CompletableFuture<>());
  }

  @Override
  public void close() throws SQLException, InterruptedException, ExecutionException {
    closed = true;
    try (target) {
      listening.get();
    }
  }
}
