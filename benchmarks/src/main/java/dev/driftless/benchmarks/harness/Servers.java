package dev.driftless.benchmarks.harness;

import dev.driftless.testkit.Engine;
import dev.driftless.testkit.Server;
import dev.driftless.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One server of each kind, started on first use and shared by all contestants. */
public final class Servers implements AutoCloseable {
  private record Started(Server server, Tuning tuning, TestDatabase control) {}

  private final Map<Tuning, Started> started = new EnumMap<>(Tuning.class);

  /** Creates a database that lasts until it is closed, or the servers are. */
  public TestDatabase newDatabase(Engine engine) {
    return engine == Engine.SQLITE || engine == Engine.H2
        ? engine.newDatabase()
        : newDatabase(engine, Tuning.of(engine));
  }

  /** The same on a PostgreSQL of its own, whose larger log would slow down the loads. */
  public TestDatabase newLogicalDatabase() {
    return newDatabase(Engine.POSTGRESQL, Tuning.POSTGRESQL_LOGICAL);
  }

  private TestDatabase newDatabase(Engine engine, Tuning tuning) {
    return started.computeIfAbsent(tuning, key -> start(engine, tuning)).server().newDatabase();
  }

  /** Writes out all that is pending, so that no run pays for the writes before it. */
  void checkpoint() throws InterruptedException {
    for (Started each : started.values()) {
      each.tuning().checkpoint(each.control());
    }
  }

  /** The version, driver and settings of each server that was used. */
  public List<String> describe() {
    return started.values().stream().map(Servers::describe).toList();
  }

  @Override
  public void close() {
    started.values().forEach(each -> each.server().close());
  }

  private static Started start(Engine engine, Tuning tuning) {
    Server server = Server.startLocal(engine, tuning.settings());
    return new Started(server, tuning, server.newDatabase());
  }

  private static String describe(Started each) {
    try (Connection connection = each.control().connect()) {
      DatabaseMetaData about = connection.getMetaData();
      return "%s %s on loopback, driver %s, with `%s`"
          .formatted(
              about.getDatabaseProductName(),
              about.getDatabaseProductVersion(),
              about.getDriverVersion(),
              new TreeMap<>(each.tuning().settings()));
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot read the version of " + each.control(), e);
    }
  }
}
