package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Row;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What MariaDB and MySQL have in common as servers. */
abstract class MySqlServerContract extends ServerContract {
  MySqlServerContract(Engine engine) {
    super(engine);
  }

  @Override
  String revokeTemporaryTables(TestDatabase database) {
    return "REVOKE CREATE TEMPORARY TABLES ON %s.* FROM '%s'@'%%'"
        .formatted(database.name(), database.user());
  }

  @Override
  List<String> createSchema(TestDatabase database, String name) {
    return List.of(
        "CREATE DATABASE " + name,
        "GRANT ALL ON %s.* TO '%s'@'%%'".formatted(name, database.user()));
  }

  @Override
  String dropSchema(String name) {
    return "DROP DATABASE " + name;
  }

  @Override
  String sleep() {
    return "SLEEP(10)";
  }

  @Override
  String readOnly(TestDatabase database, boolean on) {
    return (on ? "REVOKE INSERT ON %s.* FROM '%s'@'%%'" : "GRANT INSERT ON %s.* TO '%s'@'%%'")
        .formatted(database.name(), database.user());
  }

  /** The URL option by which the driver allows {@code LOAD DATA LOCAL}. */
  abstract String localInfileOption();

  // W1
  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true"})
  void theOutcomeIsTheSameWithAndWithoutLoadData(boolean server, boolean driver) {
    source.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, code varchar(3) NOT NULL, n tinyint CHECK (n <> 13))");
    TableSchema a =
        TableSchema.named(source.name("#a"))
            .column("id", Kind.INT32)
            .column("code", Kind.TEXT)
            .column("n", Kind.INT32);
    List<Row> rows = new ArrayList<>(rows(1, 300, i -> a.row(i, "ok", 1)));
    rows.addAll(
        List.of(
            a.row(301, "toolong", 1),
            a.row(302, "ok", 900),
            a.row(303, null, 1),
            a.row(304, "ok", 13)));
    rows.addAll(rows(1, 100, i -> a.row(i, "dup", 2)));
    String before = source.query("SELECT @@local_infile").get(0);
    source.plain.executeAsAdmin("SET GLOBAL local_infile = " + server);
    try (Database database =
        Database.connect(
            source.url() + "?" + localInfileOption() + "=" + driver,
            source.plain.user(),
            source.plain.password())) {
      assertThat(JdbcWriter.into(database).insert().write(rows, 104).rejected()).isEqualTo(104);
      assertThat(source.query("SELECT code, n, count(*) FROM #a GROUP BY code, n"))
          .containsExactly("ok 1 300");

      List<String> loads = source.query("SHOW GLOBAL STATUS LIKE 'Com_load'");
      JdbcWriter.into(database).write(rows(1, 400, i -> a.row(i, "new", 3)));
      assertThat(source.query("SELECT code, n, count(*) FROM #a GROUP BY code, n"))
          .containsExactly("new 3 400");
      assertThat(source.query("SHOW GLOBAL STATUS LIKE 'Com_load'").equals(loads))
          .as("no LOAD DATA")
          .isEqualTo(!server || !driver);
    } finally {
      source.plain.executeAsAdmin("SET GLOBAL local_infile = " + before);
    }
  }

  @Test
  void aTableWithoutTransactionsIsRefused() {
    target.execute("CREATE TABLE #a (id int PRIMARY KEY) ENGINE = MyISAM");
    assertThatThrownBy(() -> writer().write(List.of(schema("#a", Kind.INT32).row(1))))
        .hasMessageContaining("without transactions");
  }
}
