package dev.driftless.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A throw-away PostgreSQL, MariaDB or MySQL server with settings of your own, as a benchmark needs.
 * Tests use {@link Engine#newDatabase()} instead. Thread-safe. It is stopped and its files are
 * removed by {@link #close()}, or else when the JVM ends.
 *
 * <p>PostgreSQL is looked for in {@code /usr/lib/postgresql}, newest first, and on the {@code
 * PATH}; MariaDB on the {@code PATH} and in {@code /usr/sbin}; MySQL in the folder named by {@code
 * DRIFTLESS_MYSQL_HOME}, or else on the {@code PATH}. The machine's own option files are not read.
 */
public final class Server implements AutoCloseable {
  private final Engine engine;
  private final Vendor vendor;
  private final Running running;
  private final AtomicInteger databases = new AtomicInteger();

  private Server(Engine engine, Vendor vendor, Running running) {
    this.engine = engine;
    this.vendor = vendor;
    this.running = running;
  }

  /**
   * Starts a server from local binaries on 127.0.0.1 and a free port, with durability on and a zone
   * other than UTC. Without the binaries it throws as {@link Engine#newDatabase()} does.
   *
   * @param settings the server's own options, such as {@code shared_buffers} to {@code 1GB}; an
   *     empty value gives a bare flag, such as MySQL's {@code skip-log-bin}
   * @throws IllegalArgumentException for SQLite and H2
   */
  public static Server startLocal(Engine engine, Map<String, String> settings) {
    return startLocal(engine, settings, Map.of());
  }

  /** Like {@link #startLocal(Engine, Map)}, with more variables in the server's environment. */
  public static Server startLocal(
      Engine engine, Map<String, String> settings, Map<String, String> environment) {
    return start(engine, settings, environment, false);
  }

  static Server startForTests(Engine engine) {
    return start(engine, Vendor.of(engine).withoutDurability(), Map.of(), Containers.dockerRuns());
  }

  private static Server start(
      Engine engine,
      Map<String, String> settings,
      Map<String, String> environment,
      boolean inContainer) {
    Vendor vendor = Vendor.of(engine);
    if (!inContainer && vendor instanceof ContainerOnly) {
      throw Unavailable.withoutDocker(vendor.image("").name());
    }
    requireDriver(engine, vendor);
    Map<String, String> all = new LinkedHashMap<>(vendor.settings());
    all.putAll(settings);
    var options =
        all.entrySet().stream()
            .map(e -> "--" + e.getKey() + (e.getValue().isEmpty() ? "" : "=" + e.getValue()))
            .toList();
    Running running =
        inContainer
            ? Containers.start(vendor, options, newPassword())
            : LocalProcess.start(engine, vendor, options, environment, newPassword());
    return new Server(engine, vendor, running);
  }

  /** Creates an empty UTF-8 database with its own user. Close it before the server. */
  public TestDatabase newDatabase() {
    // No underscore: in a MySQL grant it would be a wildcard.
    String name = "db" + databases.incrementAndGet();
    String password = newPassword();
    Login admin = running.admin();
    admin.execute(vendor.createDatabase(name, password));
    InetSocketAddress address = running.address();
    String url = vendor.url(address, name);
    return new TestDatabase(
        engine,
        name,
        address,
        new Login(url, name, password),
        new Login(url, admin.user(), admin.password(), vendor.enter(name)),
        () -> vendor.dropDatabase(admin, name));
  }

  /** Ends all of the server's processes as {@code kill -9} does, and keeps its files. */
  public void kill() {
    requireNonNull(running.process()).kill();
  }

  /** Starts a killed server at its old address, and waits until it has recovered. */
  public void restart() throws IOException, InterruptedException {
    requireNonNull(running.process()).restart(running);
  }

  @Override
  public void close() {
    running.stop().run();
  }

  private static void requireDriver(Engine engine, Vendor vendor) {
    try {
      DriverManager.getDriver(vendor.url(InetSocketAddress.createUnresolved("localhost", 1), "db"));
    } catch (SQLException e) {
      throw new IllegalStateException(
          "Put the JDBC driver for " + engine + " on the class path", e);
    }
  }

  private static String newPassword() {
    return UUID.randomUUID().toString();
  }
}
