package dev.driftless.benchmarks.orders;

import dev.driftless.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** The SQL for defining, filling and summing {@code orders} that differs between the servers. */
sealed interface Dialect permits PostgreSql, MariaDb {
  static Dialect of(TestDatabase database) {
    return switch (database.engine()) {
      case POSTGRESQL -> new PostgreSql();
      case MARIADB -> new MariaDb();
      default -> throw new IllegalArgumentException("No benchmark runs on " + database);
    };
  }

  /** A timestamp with microseconds and no zone. */
  String timestampType();

  /** Loads the file, and does at once the upkeep that the server would do during a timed run. */
  void fill(TestDatabase database, Path file) throws IOException, SQLException;

  String asText(String value);

  String asBigint(String value);

  String booleanAsNumber(String value);

  String timestampAsText(String value);

  /** Reads 15 hexadecimal digits. */
  String hexAsNumber(String value);
}
