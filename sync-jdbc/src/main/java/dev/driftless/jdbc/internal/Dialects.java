package dev.driftless.jdbc.internal;

import com.zaxxer.hikari.HikariConfig;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.h2.H2;
import dev.driftless.jdbc.postgresql.PostgreSql;
import dev.driftless.jdbc.sqlite.Sqlite;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;

/** The one place that knows which kinds of database there are. */
public final class Dialects {
  private static final String SUPPORTED =
      "Driftless supports PostgreSQL, MariaDB, MySQL, SQLite, H2, SQL Server and Oracle";
  private static final Map<String, String> DRIVERS =
      Map.of(
          "postgresql",
          "org.postgresql:postgresql",
          "mariadb",
          "org.mariadb.jdbc:mariadb-java-client",
          "mysql",
          "com.mysql:mysql-connector-j",
          "sqlite",
          "org.xerial:sqlite-jdbc",
          "h2",
          "com.h2database:h2",
          "sqlserver",
          "com.microsoft.sqlserver:mssql-jdbc",
          "oracle",
          "com.oracle.database.jdbc:ojdbc17");

  private Dialects() {}

  /** Asks the database what it is. */
  public static Dialect of(DataSource pool) {
    try (Connection connection = pool.getConnection()) {
      String product = connection.getMetaData().getDatabaseProductName();
      Dialect dialect =
          switch (product) {
            case "PostgreSQL" -> new PostgreSql();
            case "MariaDB", "MySQL" -> new dev.driftless.jdbc.mysql.MySql(connection);
            case "SQLite" -> new Sqlite(connection);
            case "H2" -> new H2(connection);
            case "Microsoft SQL Server" -> new dev.driftless.jdbc.sqlserver.SqlServer();
            case "Oracle" -> new dev.driftless.jdbc.oracle.Oracle(connection);
            default ->
                throw new IllegalArgumentException(product + " is not supported. " + SUPPORTED);
          };
      if (!connection.getAutoCommit()) {
        connection.commit();
      }
      return dialect;
    } catch (SQLException e) {
      throw new SyncException("Cannot connect to the database: " + e.getMessage(), e);
    }
  }

  /** What to do when no driver takes a kind of URL. */
  static String driverAdvice(String kind) {
    String driver = DRIVERS.get(kind);
    return driver == null ? SUPPORTED : "Check the URL, and that the project depends on " + driver;
  }

  /** Whether it is a kind whose databases are files of the host's. */
  static boolean isEmbedded(Dialect dialect) {
    return dialect instanceof Sqlite || dialect instanceof H2;
  }

  /** Sets what a pool needs for one kind of URL before any connection exists. */
  static void configure(String kind, String url, HikariConfig pool, Duration timeout) {
    switch (kind) {
      // Without these, a server that accepts a connection and says nothing would hang the login.
      case "postgresql" ->
          pool.addDataSourceProperty("socketTimeout", Long.toString(timeout.toSeconds()));
      case "mariadb", "mysql" -> {
        pool.addDataSourceProperty("connectTimeout", Long.toString(timeout.toMillis()));
        pool.addDataSourceProperty("socketTimeout", Long.toString(timeout.toMillis()));
      }
      case "sqlserver" ->
          pool.addDataSourceProperty("socketTimeout", Long.toString(timeout.toMillis()));
      case "oracle" ->
          pool.addDataSourceProperty("oracle.jdbc.ReadTimeout", Long.toString(timeout.toMillis()));
      // A database in memory is gone with its last connection.
      case "sqlite" -> {
        pool.setMaxLifetime(0);
        pool.setReadOnly(Sqlite.opensReadOnly(url));
      }
      default -> pool.setMaxLifetime(0);
    }
  }
}
