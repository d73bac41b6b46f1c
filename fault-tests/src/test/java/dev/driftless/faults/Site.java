package dev.driftless.faults;

import dev.driftless.testkit.Server;
import dev.driftless.testkit.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A durable server with a clock of its own, and a database with a table for each scenario. */
final class Site implements AutoCloseable {
  final Flavor flavor;
  final FakeClock clock;
  final Server server;
  final TestDatabase database;

  Site(Flavor flavor, FakeClock clock, Path folder, List<Scenario> scenarios) throws IOException {
    this.flavor = flavor;
    this.clock = clock;
    server = Server.startLocal(flavor.engine, flavor.settings(folder), clock.environment);
    database = server.newDatabase();
    for (Scenario table : scenarios) {
      database.execute(
          """
          CREATE TABLE %s (id bigint PRIMARY KEY, version bigint NOT NULL, amount decimal(12, 2),
            note varchar(100), stamp %s)
          """
              .formatted(table, flavor.instant));
    }
  }

  /** Opens a transaction that waits only a moment for a lock. Closing it rolls back. */
  Connection begin() throws SQLException {
    Connection connection = database.connect();
    try {
      execute(connection, flavor.impatient);
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  long number(String query) {
    return new BigDecimal(database.query(query).get(0).get(0)).longValue();
  }

  long millis() {
    return number("SELECT 1000 * " + flavor.seconds.formatted(flavor.now));
  }

  /** The columns that schema changes have added to a table. */
  List<String> addedColumns(Scenario table) {
    return database
        .query(
            "SELECT column_name FROM information_schema.columns WHERE table_name = '%s' AND column_name LIKE 'added%%'"
                .formatted(table))
        .stream()
        .map(row -> row.get(0))
        .toList();
  }

  @Override
  public void close() {
    server.close();
  }
}
