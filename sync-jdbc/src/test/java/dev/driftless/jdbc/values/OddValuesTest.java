package dev.driftless.jdbc.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Reject;
import dev.driftless.jdbc.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Values and types that do not fit the tables of the other tests. */
class OddValuesTest {
  private static final Sites SITES = new Sites();
  private final String name = SITES.newTableName();

  @AfterAll
  static void close() throws SQLException {
    SITES.close();
  }

  private Table table(Flavor flavor, String type, String options, String... literals) {
    Site source = SITES.source(flavor);
    source.execute(
        "CREATE TABLE `" + name + "` (`id` integer PRIMARY KEY, `c0` " + type + ") " + options);
    for (int id = 0; id < literals.length; id++) {
      source.execute("INSERT INTO `" + name + "` VALUES (" + id + ", " + literals[id] + ")");
    }
    return source.database.table(name);
  }

  private void assertOnlyTheSecondRowIsRejected(Flavor to, Table table) {
    Site target = SITES.target(to);
    Map<Long, Reject> rejects = target.load(table, target.writer());
    assertThat(rejects).containsOnlyKeys(1L);
    assertThat(rejects.values()).extracting(Reject::column).containsExactly("c0");
    assertThat(target.read(name, List.of())).containsOnlyKeys(0L);
  }

  @Test
  void aLongDecimalInMySqlsJsonIsNotTurnedIntoADouble() {
    assertOnlyTheSecondRowIsRejected(
        Flavor.MYSQL,
        table(
            Flavor.MYSQL, "json", "", "JSON_ARRAY(1.25)", "JSON_ARRAY(1234567890.1234567890123)"));
  }

  @ParameterizedTest
  @EnumSource
  void textThatIsNotUnicodeIsRejected(Flavor to) {
    assertOnlyTheSecondRowIsRejected(
        to, table(Flavor.SQLITE, "TEXT", "", "'a'", "CAST(x'61ff' AS TEXT)"));
  }

  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, 0000-00-00",
    "POSTGRESQL, 2019-00-00",
    "H2, 0000-00-00",
    "H2, 2019-02-31"
  })
  void aDateThatNoCalendarHasIsRejected(Flavor to, String date) {
    assertOnlyTheSecondRowIsRejected(
        to, table(Flavor.MARIADB, "date", "", "'2019-01-01'", "'" + date + "'"));
  }

  @ParameterizedTest
  @CsvSource({"ANY, STRICT", "'', ''", "BLOB, ''"})
  void sqliteKeepsEachStorageClass(String type, String options) {
    Table table = table(Flavor.SQLITE, type, options, "NULL", "1", "1.0", "'1'", "x'31'");
    Site source = SITES.source(Flavor.SQLITE);
    Site target = SITES.target(Flavor.SQLITE);
    source.execute("CREATE VIEW " + name + "view AS SELECT * FROM " + name);
    for (Table read :
        List.of(
            table,
            source.database.table(name + "view"),
            source.database.query(name + "query", "SELECT * FROM " + name))) {
      assertThat(target.load(read.identifiedBy("id"), target.writer())).isEmpty();
      String quoted = read.name() + "quoted";
      target.execute(
          "CREATE VIEW " + quoted + " AS SELECT id, quote(c0) AS c0 FROM " + read.name());
      assertThat(target.read(quoted, List.of(Form.TEXT)).values())
          .as(read.name())
          .containsExactly(
              List.of("NULL"), List.of("1"), List.of("1.0"), List.of("'1'"), List.of("X'31'"));
    }
  }

  @Test
  void anExpressionInSqliteArrivesThoughItsFirstValueIsNull() {
    table(Flavor.SQLITE, "TEXT", "", "NULL", "'a'");
    Table query =
        SITES.source(Flavor.SQLITE).database.query(name, "SELECT id, upper(c0) AS c0 FROM " + name);
    Site target = SITES.target(Flavor.POSTGRESQL);
    assertThat(target.load(query.identifiedBy("id"), target.writer())).isEmpty();
    assertThat(target.read(name, List.of(Form.TEXT))).containsEntry(1L, List.of("A"));
  }

  @Test
  void aStrictSqliteColumnRejectsAnotherStorageClass() {
    SITES
        .target(Flavor.SQLITE)
        .execute("CREATE TABLE " + name + " (id INTEGER PRIMARY KEY, c0 INTEGER) STRICT");
    assertOnlyTheSecondRowIsRejected(
        Flavor.SQLITE, table(Flavor.POSTGRESQL, "numeric", "", "1", "1.5"));
  }

  @Test
  void aUuidKeepsItsByteOrderInABinaryColumn() {
    Site target = SITES.target(Flavor.MYSQL);
    target.execute("CREATE TABLE " + name + " (id int PRIMARY KEY, c0 binary(16))");
    target.load(
        table(Flavor.POSTGRESQL, "uuid", "", "'00112233-4455-6677-8899-aabbccddeeff'"),
        target.writer());
    assertThat(target.read(name, List.of(Form.BYTES)))
        .containsEntry(0L, List.of("00112233445566778899aabbccddeeff"));
  }

  @ParameterizedTest
  @CsvSource({"ROW(a INT)", "INTEGER ARRAY ARRAY", "VARBINARY ARRAY"})
  void anH2TypeWithoutATextIsRefusedByName(String type) {
    Site target = SITES.target(Flavor.H2);
    Table table = table(Flavor.H2, type, "", "NULL");
    assertThatThrownBy(() -> target.load(table, target.writer()))
        .hasMessageContaining("c0")
        .hasMessageContaining("Exclude it");
  }
}
