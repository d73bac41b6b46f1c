package dev.driftless.jdbc.internal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.driftless.core.SyncException;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens the pools that the library owns. */
public final class Pools {
  private static final int MAX_CONNECTIONS = 20;
  private static final Pattern KIND = Pattern.compile("^jdbc:(\\w+)");
  private static final Pattern SECRET_IN_URL =
      Pattern.compile(
          "(?i)(?:password|pwd|secret|token)\\w*=([^&;)]+)|(?://[^/:@]+:|^jdbc:oracle:\\w+:[^/@]+/)([^@]+)@");
  private static final AtomicInteger POOLS = new AtomicInteger();

  private Pools() {}

  public static HikariDataSource open(
      String url, @Nullable String user, @Nullable String password, Duration timeout) {
    Matcher kind = KIND.matcher(url);
    if (!kind.find()) {
      throw new IllegalArgumentException(
          "A database URL starts with jdbc: and its kind, as in jdbc:postgresql://host/name");
    }
    Driver driver;
    try {
      driver = DriverManager.getDriver(url);
    } catch (SQLException e) {
      throw new IllegalArgumentException(
          "No JDBC driver on the class path takes this jdbc:%s URL. %s"
              .formatted(kind.group(1), Dialects.driverAdvice(kind.group(1))));
    }
    HikariConfig config = new HikariConfig();
    config.setPoolName("driftless-" + kind.group(1) + "-" + POOLS.incrementAndGet());
    config.setMaximumPoolSize(MAX_CONNECTIONS);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(timeout.toMillis());
    Dialects.configure(kind.group(1), url, config, timeout);
    Properties properties = new Properties();
    properties.putAll(config.getDataSourceProperties());
    Optional.ofNullable(user).ifPresent(name -> properties.put("user", name));
    Optional.ofNullable(password).ifPresent(secret -> properties.put("password", secret));
    config.setDataSource(new DriverSource(driver, url, properties));
    try {
      return new HikariDataSource(config);
    } catch (RuntimeException e) {
      Throwable cause = e.getCause() instanceof SQLException sql ? sql : e;
      // The driver's exception stays behind, since some quote the URL.
      throw new SyncException(
          "Cannot connect to the "
              + kind.group(1)
              + " database: "
              + withoutSecrets(String.valueOf(cause.getMessage()), url, password));
    }
  }

  /** The name of the driver's class, for a pool that was opened here. */
  public static String driver(HikariDataSource pool) {
    return ((DriverSource) pool.getDataSource()).driver().getClass().getName();
  }

  static String withoutSecrets(String message, String url, @Nullable String password) {
    String text = message.replace(url, "its URL");
    for (Matcher secret = SECRET_IN_URL.matcher(url); secret.find(); ) {
      text = text.replace(Objects.requireNonNullElse(secret.group(1), secret.group(2)), "***");
    }
    return password == null || password.isEmpty() ? text : text.replace(password, "***");
  }
}
