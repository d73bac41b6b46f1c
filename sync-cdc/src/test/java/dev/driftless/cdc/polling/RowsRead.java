package dev.driftless.cdc.polling;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.driftless.jdbc.Database;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteDataSource;

/** Counts the rows that a source reads for some work, each by that database's own means. */
final class RowsRead {
  private RowsRead() {}

  /** A session reports its counts at the latest when it ends. */
  static long onPostgreSql(Site site, Consumer<Database> work) {
    return difference(
        site,
        work,
        () -> {
          site.pool.setMinimumIdle(0);
          site.pool.getHikariPoolMXBean().softEvictConnections();
          await()
              .until(
                  () ->
                      site.plain
                          .query(
                              "SELECT 1 FROM pg_stat_activity WHERE usename = current_user AND pid <> pg_backend_pid()")
                          .isEmpty());
          return sum(
              site,
              "SELECT seq_tup_read FROM pg_stat_user_tables UNION ALL SELECT idx_tup_read FROM pg_stat_user_indexes");
        });
  }

  static long onMySql(Site site, Consumer<Database> work) {
    return difference(site, work, () -> sum(site, "SHOW GLOBAL STATUS LIKE 'Handler_read%'"));
  }

  private static long sum(Site site, String sql) {
    return site.plain.query(sql).stream()
        .mapToLong(row -> Long.parseLong(requireNonNull(row.get(row.size() - 1))))
        .sum();
  }

  private static long difference(Site site, Consumer<Database> work, LongSupplier counter) {
    long before = counter.getAsLong();
    try (Database own =
        Database.connect(site.plain.url(), site.plain.user(), site.plain.password())) {
      work.accept(own);
    }
    return counter.getAsLong() - before;
  }

  /** Visiting a row takes at least three steps of SQLite's machine. */
  static long onSqlite(Site site, Consumer<Database> work) {
    AtomicLong rows = new AtomicLong();
    SQLiteDataSource counting =
        new SQLiteDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            Connection connection = site.plain.connect();
            ProgressHandler.setHandler(
                connection,
                3,
                new ProgressHandler() {
                  @Override
                  protected int progress() {
                    rows.incrementAndGet();
                    return 0;
                  }
                });
            return connection;
          }
        };
    try (Database database = Database.of(counting)) {
      work.accept(database);
    }
    return rows.get();
  }

  /** Each prepared query of the table is also run under EXPLAIN ANALYZE. */
  static long onH2(Site site, Consumer<Database> work) {
    AtomicLong rows = new AtomicLong();
    DataSource counting =
        proxy(
            DataSource.class,
            (self, method, args) ->
                method.getName().equals("getConnection")
                    ? explaining(site.plain.connect(), rows)
                    : method.invoke(site.pool, args));
    try (Database database = Database.of(counting)) {
      work.accept(database);
    }
    return rows.get();
  }

  private static Connection explaining(Connection connection, AtomicLong rows) {
    return proxy(
        Connection.class,
        (self, method, args) -> {
          Object result = method.invoke(connection, args);
          if (!method.getName().equals("prepareStatement")
              || !args[0].toString().startsWith("SELECT")) {
            return result;
          }
          PreparedStatement twin = connection.prepareStatement("EXPLAIN ANALYZE " + args[0]);
          return proxy(
              PreparedStatement.class,
              (statement, call, values) -> {
                if (call.invoke(twin, values) instanceof ResultSet plan && plan.next()) {
                  Pattern.compile("scanCount: (\\d+)")
                      .matcher(plan.getString(1))
                      .results()
                      .forEach(count -> rows.addAndGet(Long.parseLong(count.group(1))));
                }
                return call.invoke(result, values);
              });
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(RowsRead.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
