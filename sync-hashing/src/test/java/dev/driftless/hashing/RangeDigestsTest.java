package dev.driftless.hashing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.SlowLink;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that are large enough to be digested in their servers. */
class RangeDigestsTest {
  private static final int ROWS = 20_000;
  private static final String COLUMNS =
      "(id bigint, code varchar(20), big bigint, n decimal(9, 2), at {timestamp}, note text, PRIMARY KEY (id, code))";

  private static void fill(Site site, String table) {
    String digits =
        "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
    site.execute(
        "CREATE TABLE " + table + COLUMNS,
        ("INSERT INTO %2$s SELECT i, concat('é', i), 1, 1.5, '2024-01-01', repeat('n', 150) FROM (SELECT a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d i"
                + " FROM %1$s a, %1$s b, %1$s c, %1$s d, %1$s e) numbers WHERE i < %3$s")
            .formatted(digits, table, ROWS),
        (site.plain.engine() == Engine.POSTGRESQL ? "ANALYZE " : "ANALYZE TABLE ") + table);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
  void aSlowLinkCarriesLittleOfTheTablesAndEveryDifferenceIsFound(Engine engine)
      throws IOException {
    try (Site site = new Site(engine);
        SlowLink link = new SlowLink(site.plain, 4 << 20);
        Database far =
            Database.connect(link.database().url(), site.plain.user(), site.plain.password())) {
      fill(site, "a");
      fill(site, "b");
      site.execute(
          "UPDATE b SET big = 4294967296 WHERE id = 1",
          "UPDATE b SET n = -1.5 WHERE id = 2",
          "UPDATE b SET note = NULL WHERE id = 3",
          "UPDATE b SET note = upper(note) WHERE id = 4",
          "UPDATE b SET at = '2024-01-01 00:00:00.000001' WHERE id = 5",
          "UPDATE b SET id = -9223372036854775807 WHERE id = 6",
          "UPDATE b SET id = 4294967296 + 6 WHERE id = 7",
          "UPDATE a SET big = NULL, n = 0 WHERE id = 8",
          "UPDATE b SET big = 0, n = NULL WHERE id = 8");

      SynchronizeReport report =
          Synchronize.table(far.table("b")).from(far.table("a")).insert().update().delete().run();

      assertThat(Contract.counts(report)).containsExactly(2L, 6L, 2L);
      assertThat(site.rows("b")).isEqualTo(site.rows("a"));
      assertThat(link.bytes())
          .as("of %s bytes in each table", ROWS * 200)
          .isLessThan(ROWS * 200 / 6);
    }
  }

  @Test
  void aKeyThatBothTablesRepeatIsStillFound() {
    try (Site site = new Site(Engine.POSTGRESQL)) {
      for (String table : List.of("a", "b")) {
        fill(site, table);
        site.execute("UPDATE " + table + " SET code = 'é1' WHERE id = 2");
      }

      assertThatThrownBy(
              Synchronize.table(site.table("b")).from(site.table("a")).identifiedBy("code").update()
                  ::run)
          .hasMessageContaining("code=é1");
    }
  }

  @Test
  void aNamedRunFindsWhatHasHappenedSinceTheLast() throws SQLException {
    try (Site site = new Site(Engine.POSTGRESQL);
        Connection late = site.plain.connect()) {
      fill(site, "a");
      fill(site, "b");
      site.execute(
          "CREATE TYPE mood AS ENUM ('ok')",
          "ALTER TABLE a ADD m mood DEFAULT 'ok'",
          "ALTER TABLE b ADD m text DEFAULT 'ok', ADD CHECK (big > 0)");
      Synchronize sync =
          Synchronize.table(site.table("b"))
              .from(site.table("a"))
              .insert()
              .update()
              .delete()
              .named("repair");
      late.setAutoCommit(false);
      try (Statement statement = late.createStatement()) {
        statement.execute("SAVEPOINT s; UPDATE a SET n = 0 WHERE id = 1");
      }
      Contract.assertChanges(sync, 0, 0, 0);

      late.commit();
      site.execute(
          "UPDATE b SET n = 0 WHERE id = 2",
          "DELETE FROM a WHERE id = 3",
          "DELETE FROM b WHERE id = 4",
          "VACUUM FREEZE a, b");
      Contract.assertChanges(sync, 1, 2, 1);

      site.execute("UPDATE a SET big = 0 WHERE id = 5");
      assertThat(sync.continueOnErrors(1).run().rejected()).isOne();
      site.execute("ALTER TABLE b DROP CONSTRAINT b_big_check");
      Contract.assertChanges(sync, 0, 1, 0);

      site.execute("ALTER TYPE mood RENAME VALUE 'ok' TO 'fine'");
      Contract.assertChanges(sync, 0, ROWS - 1, 0);
      assertThat(site.rows("b")).isEqualTo(site.rows("a"));
    }
  }

  @Test
  void rowHashesReadOnlyWrittenRowsAndSeeWhatWritesNone() throws IOException {
    try (Site site = new Site(Engine.POSTGRESQL);
        SlowLink link = new SlowLink(site.plain, Integer.MAX_VALUE);
        Database far =
            Database.connect(link.database().url(), site.plain.user(), site.plain.password())) {
      fill(site, "a");
      site.execute("ALTER TABLE a ADD extra int DEFAULT 1");
      PipelineBuilder pipeline =
          Pipeline.named("hashes")
              .from(RowHashes.of(far.table("a")))
              .toRows(row -> {})
              .state(site.database.stateStore());
      Contract.run(pipeline);
      long before = link.bytes();

      Contract.assertSends(pipeline, 0, 0);
      assertThat(link.bytes() - before).isLessThan(100_000);

      site.execute("UPDATE a SET n = id WHERE id < 5", "UPDATE a SET n = n WHERE id < 9");
      Contract.assertSends(pipeline, 5, 0);
      assertThat(link.bytes() - before).isLessThan(200_000);
      site.execute("UPDATE a SET code = 'moved' WHERE id = 2");
      Contract.assertSends(pipeline, 1, 1);
      site.execute("DELETE FROM a WHERE id = 1");
      Contract.assertSends(pipeline, 0, 1);
      site.execute("ALTER TABLE a DROP extra, ADD extra int DEFAULT 2");
      Contract.assertSends(pipeline, ROWS - 1, 0);
    }
  }
}
