package dev.driftless.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Cluster;
import dev.driftless.hashing.Synchronize;
import dev.driftless.hashing.SynchronizeReport;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SparkSynchronizeTest extends Route {
  /** Enough for three splits. */
  private static final int ROWS = 110_000;

  private final AtomicInteger tasksRun = new AtomicInteger();

  /** Runs each task twice, and counts them. */
  private Cluster counting(int tasks) {
    return new ScriptedCluster(
        tasks,
        task -> {
          tasksRun.incrementAndGet();
          assertThat(task.get()).isNotEmpty();
          return task.get();
        });
  }

  private Synchronize all() {
    return Synchronize.table(into.table("items"))
        .from(from.table("items"))
        .insert()
        .update()
        .delete();
  }

  private static List<Long> counts(SynchronizeReport report) {
    return List.of(report.inserted(), report.updated(), report.deleted());
  }

  @Test
  void executorsFindTheDifferencesAndCapsHoldForAllTogether(LoopbackSpark spark) throws Exception {
    fill(ROWS);
    target.execute(
        "CREATE TABLE items (id bigint PRIMARY KEY, name text)",
        items(ROWS),
        "DELETE FROM items WHERE id % 10000 = 1",
        "UPDATE items SET name = 'stale' WHERE id % 5000 = 2",
        "INSERT INTO items VALUES (-5, 'below'), (5000000000, 'above')",
        "ANALYZE items");
    String before = checksum(target, "items");
    Synchronize sync = all().on(spark.cluster());

    assertThatThrownBy(sync.updateAtMost(21)::run).hasMessageContaining("It would update 22 rows");
    assertThat(checksum(target, "items")).isEqualTo(before);
    assertThat(counts(sync.run())).containsExactly(11L, 22L, 2L);

    assertSame("items");
    assertThat(target.count("pg_tables WHERE tablename LIKE 'driftless%'")).isZero();
    assertThat(spark.allOutput().contains("\"spark.job.description\":\"Synchronize items\""))
        .isTrue();

    Synchronize named = sync.named("items");
    assertThat(counts(named.run())).containsExactly(0L, 0L, 0L);
    source.execute("UPDATE items SET name = 'new' WHERE id = 100000");
    target.execute("UPDATE items SET name = 'spoilt' WHERE id = 3");
    assertThat(counts(named.run())).containsExactly(0L, 2L, 0L);
    assertSame("items");
  }

  @Test
  void tablesThatSortTheirKeysDifferentlyStillAgree() {
    // By bytes, the bounds are at B and then a. By the alphabet, a comes first.
    String table = "CREATE TABLE items (code text COLLATE \"%s\" PRIMARY KEY, n int)";
    String rows =
        "INSERT INTO items SELECT (ARRAY['B', 'a', 'c'])[least(3, (i + 54999) / 55000)] || i, i FROM generate_series(1, 160000) i";
    source.execute(table.formatted("C"), rows, "ANALYZE items");
    target.execute(
        table.formatted("en-x-icu"),
        rows,
        "UPDATE items SET n = 0 WHERE n % 20000 = 1",
        "DELETE FROM items WHERE n % 40000 = 2",
        "INSERT INTO items VALUES ('A', 1), ('b', 1)",
        "ANALYZE items");

    assertThat(counts(all().on(new ScriptedCluster(4, Supplier::get)).run()))
        .containsExactly(4L, 8L, 2L);

    assertSame("items");
  }

  @Test
  void moreDifferencesThanATaskMaySendAreAllMended() {
    fill(ROWS);
    target.execute(
        ITEMS,
        items(ROWS),
        "UPDATE items SET name = repeat('x', 10000) WHERE id <= 2000 OR id > " + (ROWS - 10),
        "ANALYZE items");

    assertThat(counts(all().on(counting(1)).run())).containsExactly(0L, 2010L, 0L);

    assertSame("items");
    assertThat(tasksRun).hasValue(2);
  }

  @Test
  void aFilterAndAKeyWithNullsWorkAsOnOneMachine() {
    String table = "CREATE TABLE items (code int UNIQUE, shop int)";
    source.execute(table, "INSERT INTO items VALUES (NULL, 1), (1, 1), (2, 1), (3, 2)");
    target.execute(table, "INSERT INTO items VALUES (1, 1), (2, 2), (4, 1), (5, 2)");

    SynchronizeReport report = all().identifiedBy("code").where("shop = 1").on(counting(2)).run();

    assertThat(target.query("SELECT concat(code, ':', shop) FROM items ORDER BY code"))
        .containsExactly(List.of("1:1"), List.of("2:1"), List.of("5:2"), List.of(":1"));
    assertThat(report.notices()).anyMatch(notice -> notice.contains("is compared in one task"));
  }

  @Test
  void aKeyInTwoRowsIsNamed() {
    fill(10);
    target.execute(
        "CREATE TABLE items (id int NOT NULL, name text)",
        "CREATE INDEX ON items (id)",
        items(10),
        "INSERT INTO items VALUES (4, 'twin')");

    assertThatThrownBy(all().on(counting(2))::run)
        .hasMessageContaining("The key id=4 is in more than one row");
    assertThat(target.count("items")).isEqualTo(11);
  }

  @Test
  void aTableOnMariaDbIsSplitAtTheSameKeys(LoopbackSpark spark) {
    source.execute(
        "CREATE TABLE items (shop bigint, day date, n int, PRIMARY KEY (shop, day))",
        "INSERT INTO items SELECT i / 1000, date '2020-01-01' + i % 1000, i FROM generate_series(1, 60000) i",
        "ANALYZE items");
    try (TestDatabase maria = Engine.MARIADB.newDatabase();
        Database other = connect(maria)) {
      maria.execute(
          "CREATE TABLE items (shop smallint, day date, n int, PRIMARY KEY (shop, day))",
          "INSERT INTO items SELECT seq DIV 1000, DATE '2020-01-01' + INTERVAL seq % 1000 DAY, IF(seq % 10000 = 0, 0, seq) FROM seq_2_to_60002");

      SynchronizeReport report =
          Synchronize.table(other.table("items"))
              .from(from.table("items"))
              .insert()
              .update()
              .delete()
              .on(spark.cluster().allowSeparateSnapshots())
              .run();

      assertThat(counts(report)).containsExactly(1L, 6L, 2L);
      String sums = "SELECT count(*), sum(n), sum(n * shop) FROM items";
      assertThat(maria.query(sums)).isEqualTo(source.query(sums));
    }
  }
}
