package dev.driftless.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/**
 * A well-known sample database, loaded into an empty {@link TestDatabase} as its ordinary user.
 * Thread-safe.
 *
 * <p>The scripts are not part of the kit. They are read from the folder named by {@code
 * DRIFTLESS_SAMPLES}, as {@code chinook.postgresql.sql.gz}, {@code sakila.mysql.sql.gz} and so on;
 * MariaDB reads MySQL's. Without its file the calling test is skipped, or fails if the environment
 * has {@code CI=true}.
 */
public enum Sample {
  CHINOOK,
  SAKILA,
  PAGILA;

  private static final String FOLDER = "DRIFTLESS_SAMPLES";

  /** The engines this sample exists for. Loading it into another is refused. */
  public Set<Engine> engines() {
    return Collections.unmodifiableSet(
        switch (this) {
          case CHINOOK ->
              EnumSet.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.MYSQL, Engine.SQLITE);
          case SAKILA -> EnumSet.of(Engine.MARIADB, Engine.MYSQL);
          case PAGILA -> EnumSet.of(Engine.POSTGRESQL);
        });
  }

  /** Creates the schema and its rows. */
  public void load(TestDatabase database) {
    run(database, EnumSet.allOf(Part.class));
  }

  /** Creates all but the rows. Sequences stay at their start. */
  public void loadSchema(TestDatabase database) {
    run(database, EnumSet.of(Part.SESSION, Part.SCHEMA, Part.TRIGGER));
  }

  /** Creates all but the rows and the triggers, which would rewrite rows copied in. */
  public void loadSchemaWithoutTriggers(TestDatabase database) {
    run(database, EnumSet.of(Part.SESSION, Part.SCHEMA));
  }

  /** Creates the triggers that {@link #loadSchemaWithoutTriggers} left out. */
  public void loadTriggers(TestDatabase database) {
    run(database, EnumSet.of(Part.SESSION, Part.TRIGGER));
  }

  private void run(TestDatabase database, Set<Part> parts) {
    Engine engine = database.engine();
    if (!engines().contains(engine)) {
      throw new IllegalArgumentException(this + " exists for " + engines() + ", not " + engine);
    }
    database.execute(
        SqlScript.split(read(engine), engine).stream()
            .filter(statement -> parts.contains(Part.of(statement)))
            .toArray(String[]::new));
  }

  private String read(Engine engine) {
    Engine dialect = engine == Engine.MARIADB ? Engine.MYSQL : engine;
    String name = (name() + "." + dialect + ".sql.gz").toLowerCase(Locale.ROOT);
    String folder = System.getenv().getOrDefault(FOLDER, "");
    if (folder.isEmpty()) {
      throw Unavailable.because("set " + FOLDER + " to the folder of the sample databases");
    }
    Path file = Path.of(folder, name);
    if (!Files.isRegularFile(file)) {
      throw Unavailable.because(file + " does not exist; check " + FOLDER);
    }
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file, e);
    }
  }

  /** What a statement is for, told by how the sample scripts begin it. */
  private enum Part {
    SESSION,
    SCHEMA,
    TRIGGER,
    ROWS;

    static Part of(String sql) {
      if (sql.startsWith("INSERT ") || sql.startsWith("SELECT pg_catalog.setval(")) {
        return ROWS;
      }
      if (sql.startsWith("SET ") || sql.startsWith("SELECT pg_catalog.set_config(")) {
        return SESSION;
      }
      return sql.startsWith("CREATE TRIGGER ") ? TRIGGER : SCHEMA;
    }
  }
}
