package dev.driftless.faults;

import dev.driftless.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What the harness has to say differently to each server. */
enum Flavor {
  POSTGRESQL(
      Engine.POSTGRESQL,
      "timestamptz",
      "clock_timestamp()",
      "extract(epoch FROM %s)",
      "SET lock_timeout = 3000",
      "LOCK TABLE %s",
      "generate_series(1, 2000) AS numbers(seq)") {
    /** Logging in by SCRAM would take much of the time that there is for faults. */
    @Override
    Map<String, String> settings(Path folder) throws IOException {
      Path logins = Files.writeString(folder.resolve("hba.conf"), "host all all 127.0.0.1/32 md5");
      return Map.of(
          "hba_file", logins.toString(), "password_encryption", "md5", "deadlock_timeout", "500ms");
    }

    @Override
    List<String> trigger(String name, String event, String table, String body) {
      return List.of(
          "CREATE FUNCTION %s() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN %s RETURN NULL; END$$"
              .formatted(name, body),
          "CREATE TRIGGER %s AFTER %s ON %s FOR EACH ROW EXECUTE FUNCTION %1$s()"
              .formatted(name, event, table));
    }
  },

  MARIADB(
      Engine.MARIADB,
      "timestamp(6) NULL",
      "SYSDATE(6)",
      "UNIX_TIMESTAMP(%s)",
      "SET lock_wait_timeout = 3, innodb_lock_wait_timeout = 3",
      "LOCK TABLE %s WRITE",
      "seq_1_to_2000") {
    @Override
    Map<String, String> settings(Path folder) {
      return Map.of("innodb-log-file-size", "16M");
    }

    @Override
    List<String> trigger(String name, String event, String table, String body) {
      return List.of(
          "CREATE TRIGGER %s AFTER %s ON %s FOR EACH ROW BEGIN %s END"
              .formatted(name, event, table, body));
    }
  };

  final Engine engine;

  final String instant;
  final String now;
  final String seconds;
  final String impatient;
  final String lockTable;

  /** A table whose column {@code seq} counts from 1 to 2,000. */
  final String numbers;

  Flavor(
      Engine engine,
      String instant,
      String now,
      String seconds,
      String impatient,
      String lockTable,
      String numbers) {
    this.engine = engine;

    this.instant = instant;
    this.now = now;
    this.seconds = seconds;
    this.impatient = impatient;
    this.lockTable = lockTable;
    this.numbers = numbers;
  }

  abstract Map<String, String> settings(Path folder) throws IOException;

  abstract List<String> trigger(String name, String event, String table, String body);
}
