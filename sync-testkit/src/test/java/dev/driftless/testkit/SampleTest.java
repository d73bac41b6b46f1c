package dev.driftless.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleTest {
  @ParameterizedTest
  @CsvSource({
    "CHINOOK, POSTGRESQL, 11, 15607",
    "CHINOOK, MARIADB, 11, 15607",
    "CHINOOK, MYSQL, 11, 15607",
    "CHINOOK, SQLITE, 11, 15607",
    "SAKILA, MARIADB, 16, 47273",
    "SAKILA, MYSQL, 16, 47273",
    "PAGILA, POSTGRESQL, 15, 49636"
  })
  void loadsEveryRow(Sample sample, Engine engine, int tables, long rows) {
    try (TestDatabase db = engine.newDatabase()) {
      sample.load(db);

      assertThat(tables(db)).hasSize(tables);
      assertThat(rows(db)).isEqualTo(rows);
      if (sample == Sample.CHINOOK) {
        String artist = engine == Engine.POSTGRESQL ? "artist" : "Artist";
        assertThat(db.query("SELECT name FROM " + artist))
            .contains(List.of("Antônio Carlos Jobim"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"SAKILA, MARIADB, 16, 6", "SAKILA, MYSQL, 16, 6", "PAGILA, POSTGRESQL, 15, 15"})
  void createsTriggersApartFromTheSchema(Sample sample, Engine engine, int tables, int triggers) {
    try (TestDatabase db = engine.newDatabase()) {
      sample.loadSchemaWithoutTriggers(db);
      assertThat(tables(db)).hasSize(tables);
      assertThat(triggers(db)).isEmpty();

      sample.loadTriggers(db);
      assertThat(triggers(db)).hasSize(triggers);
      assertThat(rows(db)).isZero();
    }
  }

  @Test
  void theSchemaHasTriggersAndNoRows() {
    try (TestDatabase db = Engine.MARIADB.newDatabase()) {
      Sample.SAKILA.loadSchema(db);

      assertThat(triggers(db)).hasSize(6);
      assertThat(rows(db)).isZero();
    }
  }

  @Test
  void refusesAnEngineItDoesNotExistFor() {
    try (TestDatabase db = Engine.SQLITE.newDatabase()) {
      assertThatThrownBy(() -> Sample.PAGILA.load(db))
          .hasMessage("PAGILA exists for [POSTGRESQL], not SQLITE");
    }
  }

  private static long rows(TestDatabase db) {
    List<String> counts = tables(db).stream().map(t -> "(SELECT count(*) FROM " + t + ")").toList();
    return Long.parseLong(db.query("SELECT " + String.join(" + ", counts)).get(0).get(0));
  }

  private static List<String> tables(TestDatabase db) {
    String sql =
        switch (db.engine()) {
          case POSTGRESQL ->
              "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
                  + " AND relkind IN ('r', 'p') AND NOT relispartition";
          case SQLITE -> "SELECT name FROM sqlite_master WHERE type = 'table'";
          default -> "SHOW FULL TABLES WHERE table_type = 'BASE TABLE'";
        };
    return db.query(sql).stream().map(row -> row.get(0)).toList();
  }

  private static List<List<String>> triggers(TestDatabase db) {
    return db.query(
        "SELECT DISTINCT event_object_table, trigger_name FROM information_schema.triggers"
            + " WHERE trigger_schema <> 'sys'");
  }
}
