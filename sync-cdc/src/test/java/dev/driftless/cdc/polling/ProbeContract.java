package dev.driftless.cdc.polling;

import static dev.driftless.core.SyncReport.Outcome.COMPLETED;
import static dev.driftless.core.SyncReport.Outcome.UNCHANGED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.cdc.Probes;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Probe;
import dev.driftless.jdbc.Table;
import dev.driftless.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What each probe sees, accepts and finds. */
abstract class ProbeContract extends Contract {
  ProbeContract(Engine engine) {
    super(engine);
  }

  /** A query that would take hours. */
  String endless() {
    return "SELECT SUM(a.id + b.id + c.id + d.id + e.id) FROM #a a, #a b, #a c, #a d, #a e";
  }

  /** Sets up and gives a query that deletes the rows of #a. */
  abstract String writing();

  Probe query(String sql) {
    return Probes.query(source.database, source.name(sql));
  }

  private String firing(String change) {
    Table table = source.table("#a");
    List<Probe> probes =
        List.of(
            Probes.count(table), Probes.max(table, "stamp"), Probes.countAndMax(table, "stamp"));
    var before = probes.stream().map(probe -> probe.test().value()).toList();
    source.execute(change);
    return IntStream.range(0, 3)
        .filter(i -> !probes.get(i).test().value().equals(before.get(i)))
        .mapToObj(List.of("count", "max", "both")::get)
        .collect(joining(" "));
  }

  @Test
  void eachRuleSeesWhatItSays() {
    createHourly(3);
    assertThat(firing("INSERT INTO #a VALUES (4, " + hour(4) + ", 0)")).isEqualTo("count max both");
    assertThat(firing("INSERT INTO #a VALUES (5, NULL, 0)")).isEqualTo("count both");
    assertThat(firing("DELETE FROM #a WHERE id = 1")).isEqualTo("count both");
    assertThat(firing("UPDATE #a SET stamp = '2021-01-01 00:00:00.000001' WHERE id = 2"))
        .isEqualTo("max both");
    assertThat(firing("UPDATE #a SET stamp = '2021-01-01 00:00:00.000002' WHERE id = 2"))
        .isEqualTo("max both");
    assertThat(firing("UPDATE #a SET v = 1")).isEmpty();
  }

  @Test
  void aProbeOnAnotherDatabaseLetsARunThroughOnlyAfterAChange() {
    createHourly(2);
    target.execute("CREATE TABLE #flag (n int)");
    PipelineBuilder guarded = pipeline(watermark()).when(Probes.count(target.table("#flag")));
    assertThat(run(guarded).outcome()).isEqualTo(COMPLETED);
    insert(3, hour(3));
    assertThat(run(guarded).outcome()).isEqualTo(UNCHANGED);
    target.execute("INSERT INTO #flag VALUES (1)");
    assertThat(run(guarded).written()).isOne();
    assertCopied();
  }

  @Test
  void queriesAreTakenAsPeopleTypeThem() {
    createHourly(3);
    for (String sql :
        List.of(
            "select max(id) from #a",
            "\r\n\r\n  SeLeCt MAX(id)\r\nFROM #a ;\r\n",
            "\ufeff-- it's the top; really\r\n/* a; b */ SELECT MAX(id) FROM #a -- done",
            "SELECT MAX(id) FROM #a; -- done",
            "SELECT MAX(id) FROM #a; /* done */ ;\n",
            "with x as (select id from #a) select max(id) from x;",
            "SELECT MAX(id) FROM #a WHERE 'a;--?' <> 'it''s'")) {
      assertThat(query(sql).test().value()).as(sql).hasToString("[3]");
    }
  }

  @Test
  void anythingButOneQueryIsRefused() {
    for (String sql :
        List.of(
            "DELETE FROM #a",
            "-- SELECT\nDELETE FROM #a",
            "SELECT 1; DELETE FROM #a",
            "selection",
            "/* */")) {
      assertThatThrownBy(() -> query(sql)).as(sql).hasMessageContaining("SELECT or WITH");
    }
  }

  @Test
  void aQueryMustGiveOneRowOfAtMostEightColumns() {
    createHourly(3);
    assertThat(
            query("SELECT 1, 2.5, 'x', NULL, stamp, 6, 7, 8 FROM #a WHERE id = 1").test().value())
        .hasSize(8);
    assertThatThrownBy(query("SELECT 1, 2, 3, 4, 5, 6, 7, 8, 9")::test).hasMessageContaining("8");
    assertThatThrownBy(query("SELECT id FROM #a WHERE id = 0")::test)
        .hasMessageContaining("no row");
    assertThatThrownBy(query("SELECT id FROM #a")::test).hasMessageContaining("several rows");
  }

  @Test
  void aQueryThatWritesIsStoppedAndLeavesTheConnectionWritable() {
    createHourly(3);
    assertThatThrownBy(query(writing())::test).hasMessageMatching("(?is).*read.?only.*");
    insert(4, hour(4));
    assertThat(source.query("SELECT COUNT(*) FROM #a")).containsExactly("4");
  }

  @Test
  void aTimeOutCancelsTheQuery() {
    createHourly(500);
    assertThatThrownBy(query(endless()).timeout(Duration.ofMillis(200))::test)
        .hasMessageContaining("no answer");
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> source.pool.getHikariPoolMXBean().getActiveConnections() == 0);
  }

  @Test
  void findingsNameAMissingIndexAScanAndANull() {
    createHourly(500);
    Table table = source.table("#a");
    assertThat(Probes.max(table, "stamp").test().findings()).isEmpty();
    assertThat(Probes.max(table, "id").test().findings()).isEmpty();
    assertThat(query("SELECT MAX(stamp) FROM #a").test().findings()).isEmpty();
    assertThat(query("SELECT v FROM #a WHERE id = 1").test().findings()).isEmpty();
    assertThat(Probes.max(table, "v").test().findings().toString())
        .contains("No index", "full scan");
    assertThat(Probes.count(table).test().findings().toString()).contains("full scan");
    assertThat(query("SELECT MAX(v) FROM #a").test().findings().toString()).contains("full scan");
    source.execute("DELETE FROM #a");
    assertThat(Probes.max(table, "stamp").test().findings().toString()).contains("NULL");
  }

  @Test
  void tableCountersWorkOnlyOnPostgreSql() {
    createHourly(1);
    assertThatThrownBy(() -> Probes.tableCounters(source.table("#a")))
        .hasMessageContaining("Only PostgreSQL");
  }
}
