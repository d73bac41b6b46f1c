package dev.driftless.jdbc.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.driftless.testkit.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** All that these tests know about one database. Another needs a constant and its two tables. */
enum Flavor {
  POSTGRESQL(
      Engine.POSTGRESQL,
      List.of("postgresql"),
      "SET TimeZone = 'UTC'",
      "CREATE TYPE mood AS ENUM ('ok', 'it''s', '')",
      "CREATE DOMAIN price AS numeric(5,2)",
      "CREATE DOMAIN prices AS numeric(5,2)[]",
      "CREATE TYPE pair AS (n numeric(5,2), s text)"),
  MARIADB(Engine.MARIADB, List.of("mysql-family", "mariadb"), Flavor.MYSQL_SESSION),
  MYSQL(Engine.MYSQL, List.of("mysql-family"), Flavor.MYSQL_SESSION),
  MYSQL_LOAD_DATA(Engine.MYSQL, List.of("mysql-family"), Flavor.MYSQL_SESSION),
  SQLITE(Engine.SQLITE, List.of("sqlite"), "PRAGMA synchronous = OFF"),
  H2(Engine.H2, List.of("h2"));

  private static final String MYSQL_SESSION =
      "SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES'";

  final Engine engine;
  private final String tables;
  private final String setUp;

  Flavor(Engine engine, List<String> tables, String... setUp) {
    this.engine = engine;
    this.tables = String.join("\n", tables);
    this.setUp = String.join("\n", setUp);
  }

  /** One for each kind of database. */
  static List<Flavor> sources() {
    return List.of(POSTGRESQL, MARIADB, MYSQL, SQLITE, H2);
  }

  List<String> setUp() {
    return setUp.lines().toList();
  }

  /** An expression whose text has all of a column's value, whatever the driver would make of it. */
  String show(String column, Form form, boolean bitColumn) {
    if ((engine != Engine.MARIADB && engine != Engine.MYSQL) || form == Form.BYTES) {
      return column;
    } else if (form == Form.BOOLEAN) {
      return column + " + 0";
    } else if (bitColumn) {
      return "BIN(" + column + " + 0)";
    }
    return form == Form.FLOAT || form == Form.DOUBLE
        ? column + " * 1e0"
        : "CONVERT(CONCAT(" + column + ") USING utf8mb4)";
  }

  /** The lines of this database's tables with one extension, split at each bar. */
  List<List<String>> table(String extension) {
    List<List<String>> rows = new ArrayList<>();
    for (String name : tables.lines().toList()) {
      try (InputStream in = requireNonNull(Flavor.class.getResourceAsStream(name + extension))) {
        new String(in.readAllBytes(), UTF_8)
            .lines()
            .filter(line -> !line.startsWith("#"))
            .forEach(line -> rows.add(List.of(line.split(" \\| ", -1))));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return rows;
  }
}
