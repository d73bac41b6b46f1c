package dev.driftless.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Timeouts;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What runs in a {@link Child}: it uses the library, and answers each line of its input. */
abstract class Program {
  static final List<String> SCENARIOS = List.of(System.getenv("SCENARIOS").split(",", -1));
  static final Duration SILENCE = ofSeconds(3);
  private static final Timeouts TIMEOUTS = new Timeouts(ofSeconds(1), ofSeconds(2), SILENCE);

  private final Map<Side, HikariDataSource> pools = new EnumMap<>(Side.class);

  /** Starts the work, and returns what ends it. */
  abstract List<? extends AutoCloseable> start() throws Exception;

  final void run() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<? extends AutoCloseable> work = start();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Object answer =
          switch (line) {
            case "time" -> System.currentTimeMillis();
            case "threads" -> Thread.getAllStackTraces().size();
            case "close" -> close(work, before);
            default -> exhaust(pools.get(Side.valueOf(line)));
          };
      System.out.println(line + " = " + answer);
    }
    Runtime.getRuntime().halt(0);
  }

  final Database open(Side side) throws InterruptedException {
    HikariDataSource pool = side == Side.SOURCE ? new AnnouncingPool() : new HikariDataSource();
    pool.setJdbcUrl(System.getenv(side + "_URL"));
    pool.setUsername(System.getenv(side + "_USER"));
    pool.setPassword(System.getenv(side + "_PASSWORD"));
    pool.setConnectionInitSql("SELECT 'I am " + System.getenv("NAME") + "'");
    pool.setMaximumPoolSize(20);
    pool.setMinimumIdle(1);
    pool.setConnectionTimeout(TIMEOUTS.connect().toMillis());
    pools.put(side, pool);
    return patiently(() -> Database.of(pool, TIMEOUTS));
  }

  /** A database may be away when a program starts, which its supervisor would answer like this. */
  static <T> T patiently(Supplier<T> start) throws InterruptedException {
    while (true) {
      try {
        return start.get();
      } catch (SyncException e) {
        System.out.println("Cannot start yet: " + e.getMessage());
        Thread.sleep(200);
      }
    }
  }

  /** Takes each connection that comes free, and tells whether others had to wait for one. */
  private static boolean exhaust(HikariDataSource pool) throws Exception {
    HikariPoolMXBean state = pool.getHikariPoolMXBean();
    List<Connection> taken = new ArrayList<>();
    boolean starved = false;
    for (long end = System.nanoTime() + SILENCE.toNanos(); end - System.nanoTime() > 0; ) {
      if (state.getActiveConnections() < pool.getMaximumPoolSize()) {
        try {
          taken.add(pool.getConnection());
        } catch (SQLException anotherWasQuicker) {
          // The next may be ours.
        }
      } else {
        starved |= state.getThreadsAwaitingConnection() > 0;
        Thread.sleep(10);
      }
    }
    for (Connection connection : taken) {
      connection.close();
    }
    return starved;
  }

  /** Returns the connections and threads that the library has left behind. */
  private List<String> close(List<? extends AutoCloseable> work, Set<Thread> before)
      throws Exception {
    for (AutoCloseable part : work) {
      part.close();
    }
    List<String> left = new ArrayList<>();
    pools.forEach(
        (side, pool) -> {
          int borrowed = pool.getHikariPoolMXBean().getActiveConnections();
          if (borrowed > 0) {
            left.add(borrowed + " connections to the " + side);
          }
          pool.close();
        });
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      // The JDK and the driver each keep a thread of their own for a while.
      if (!before.contains(thread)
          && !thread.getName().matches("Keep-Alive-.*|Cleaner-.*|ForkJoinPool.common.*")) {
        thread.join(5000);
        if (thread.isAlive()) {
          left.add("thread " + thread.getName());
        }
      }
    }
    return left;
  }

  /** Names the borrowing thread in a statement, so that a {@link Link} knows whose work follows. */
  private static final class AnnouncingPool extends HikariDataSource {
    @Override
    public Connection getConnection() throws SQLException {
      Connection connection = super.getConnection();
      try (Statement statement = connection.createStatement()) {
        connection.setNetworkTimeout(Runnable::run, (int) SILENCE.toMillis());
        statement.execute("SELECT '" + Thread.currentThread().getName() + "'");
        return connection;
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    }
  }
}
