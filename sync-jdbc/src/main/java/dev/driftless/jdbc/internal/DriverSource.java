package dev.driftless.jdbc.internal;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A driver as a pool's source of connections. Given a URL, HikariCP would look for the driver from
 * its own class loader, which in Spark is above that of the job's jars.
 */
record DriverSource(Driver driver, String url, Properties properties) implements DataSource {
  @Override
  public Connection getConnection() throws SQLException {
    try {
      return driver.connect(url, (Properties) properties.clone());
    } catch (SQLException e) {
      // The pool logs this, and keeps it as the cause of a later time-out.
      String message = String.valueOf(e.getMessage());
      String shown = Pools.withoutSecrets(message, url, properties.getProperty("password"));
      throw shown.equals(message) ? e : new SQLException(shown, e.getSQLState(), e.getErrorCode());
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("The login is among the properties");
  }

  // Drivers know no other place for it, and HikariCP's own source keeps it there too.
  @Override
  public void setLoginTimeout(int seconds) {
    DriverManager.setLoginTimeout(seconds);
  }

  @Override
  public int getLoginTimeout() {
    return DriverManager.getLoginTimeout();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) {}

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return driver.getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException("It wraps nothing");
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }

  @Override
  public String toString() {
    return driver.getClass().getName();
  }
}
