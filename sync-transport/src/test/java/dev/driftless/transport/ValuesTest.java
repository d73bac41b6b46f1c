package dev.driftless.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.Table;
import dev.driftless.testkit.Engine;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Awkward values between real databases, over the wire and through the spool. */
class ValuesTest extends Rig {
  private static final String TEXTS =
      "(1, NULL), (2, ''), (3, 'null'), (4, '\\N'), (5, '\\.'), (6, E'a\\tb\\r\\nc\\\\'), (7, '\uD83D\uDE00')";

  private List<String> carry(Way way, Site source, Site target) {
    List<Table> tables = source.database.tables();
    SyncReport report =
        way.carry(
            this,
            FullLoad.of(tables),
            pipeline -> pipeline.continueOnErrors(100),
            target.writer().createMissingTables(),
            tables.stream().map(Table::name).toArray(String[]::new));
    return report.rejects().stream()
        .map(reject -> reject.table() + " " + reject.key() + " " + reject.column())
        .sorted()
        .toList();
  }

  private static void assertAlike(Site source, Site target, String... queries) {
    for (String query : queries) {
      assertThat(target.sql.query(query)).as(query).isNotEmpty().isEqualTo(source.sql.query(query));
    }
  }

  private Site postgres() {
    return site(
        Engine.POSTGRESQL,
        "CREATE TABLE texts (id int PRIMARY KEY, v text)",
        "INSERT INTO texts VALUES " + TEXTS,
        "CREATE TABLE numbers (id int PRIMARY KEY, n numeric, d double precision)",
        "INSERT INTO numbers VALUES (1, 'NaN', 0), (2, '-Infinity', 0), (3, 1e-45, 0), (4, 1.50, 'NaN'), (5, 1, '-Infinity'), (6, 2.5, 4.9e-324)",
        "CREATE TABLE dates (id int PRIMARY KEY, v date)",
        "INSERT INTO dates VALUES (1, '0300-06-01 BC'), (2, '1582-10-10'), (3, 'infinity')",
        "CREATE TABLE uuids (id int PRIMARY KEY, v uuid)",
        "INSERT INTO uuids VALUES (1, '00112233-4455-6677-8899-aabbccddeeff')");
  }

  private Site mySql(Engine engine) {
    return site(
        engine,
        "SET sql_mode = ''",
        "CREATE TABLE big (id bigint unsigned PRIMARY KEY, t tinyint(1), b bit(1), w bit(10))",
        "INSERT INTO big VALUES (9223372036854775808, 6, NULL, b'1000000001'), (18446744073709551615, -3, 1, 0)",
        "CREATE TABLE zeros (id int PRIMARY KEY, v date)",
        "INSERT INTO zeros VALUES (1, '0000-00-00'), (2, '2019-00-00'), (3, '2019-01-01')",
        "CREATE TABLE nuls (id int PRIMARY KEY, t varchar(10), b blob)",
        "INSERT INTO nuls VALUES (1, concat('a', char(0), 'b'), NULL), (2, 'x', x'00ff00'), (3, 'y', '')");
  }

  @ParameterizedTest
  @EnumSource(names = {"PUSH", "SPOOL", "PULL"})
  void postgreSqlKeepsEveryValue(Way way) {
    Site source = postgres();
    Site target = site(Engine.POSTGRESQL);
    assertThat(carry(way, source, target)).isEmpty();
    assertAlike(
        source,
        target,
        Stream.of("texts", "numbers", "dates", "uuids")
            .map(table -> "SELECT t::text FROM " + table + " t ORDER BY id")
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({"PUSH, MARIADB", "SPOOL, MYSQL"})
  void whatMariaDbAndMySqlCannotHoldIsRejectedByName(Way way, Engine engine) {
    Site source = postgres();
    Site target =
        site(
            engine,
            "CREATE TABLE texts (id int PRIMARY KEY, v varchar(20) CHARACTER SET utf8mb3)",
            "CREATE TABLE numbers (id int PRIMARY KEY, n decimal(20, 10), d double)",
            "CREATE TABLE uuids (id int PRIMARY KEY, v char(36))");
    assertThat(carry(way, source, target))
        .containsExactly(
            "dates id=1 v",
            "dates id=3 v",
            "numbers id=1 n",
            "numbers id=2 n",
            "numbers id=3 n",
            "numbers id=4 d",
            "numbers id=5 d",
            "texts id=7 v");
    assertAlike(
        source,
        target,
        "SELECT id, v FROM texts WHERE id < 7 ORDER BY id",
        "SELECT v FROM uuids",
        "SELECT concat(v, '') FROM dates WHERE id = 2");
  }

  @ParameterizedTest
  @CsvSource({"PUSH, MARIADB", "SPOOL, MARIADB", "PUSH, MYSQL", "PULL, MYSQL"})
  void mariaDbAndMySqlKeepEveryValue(Way way, Engine engine) {
    Site source = mySql(engine);
    Site target = site(engine);
    assertThat(carry(way, source, target)).isEmpty();
    assertAlike(
        source,
        target,
        "SELECT id, t + 0, b + 0, w + 0 FROM big ORDER BY id",
        "SELECT id, concat(v, '') FROM zeros ORDER BY id",
        "SELECT id, hex(t), hex(b) FROM nuls ORDER BY id");
  }

  @ParameterizedTest
  @CsvSource({"PUSH, MYSQL", "SPOOL, MARIADB"})
  void whatPostgreSqlCannotHoldIsRejectedByName(Way way, Engine engine) {
    Site target = site(Engine.POSTGRESQL);
    assertThat(carry(way, mySql(engine), target))
        .containsExactly("nuls id=1 t", "zeros id=1 v", "zeros id=2 v");
    assertThat(target.rows("SELECT id, t, w FROM big ORDER BY id"))
        .containsExactly("9223372036854775808 6 1000000001", "18446744073709551615 -3 0000000000");
    assertThat(target.rows("SELECT id, encode(b, 'hex') FROM nuls ORDER BY id"))
        .containsExactly("2 00ff00", "3 ");
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void aSqliteColumnKeepsItsMixedKinds(Way way) {
    Site source =
        site(
            Engine.SQLITE,
            "CREATE TABLE mixed (id integer PRIMARY KEY, v, n integer, d date)",
            "INSERT INTO mixed VALUES (1, 1, 'text', '2024-02-29'), (2, 1.5, 2.5, '29.2.2024'), (3, '1', 3, 1709164800), (4, x'00', NULL, NULL)");
    Site target = site(Engine.SQLITE);
    assertThat(carry(way, source, target)).isEmpty();
    assertAlike(source, target, "SELECT quote(v), quote(n), quote(d) FROM mixed ORDER BY id");
  }
}
