package dev.driftless.cdc.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions, disabled triggers and the queue's own space. */
class PostgreSqlStorageTest extends Contract {
  PostgreSqlStorageTest() {
    super(Setup.POSTGRESQL);
  }

  private void createPartitioned() {
    source.execute(
        "CREATE TABLE #t (id int PRIMARY KEY, v int) PARTITION BY RANGE (id)",
        "CREATE TABLE #low PARTITION OF #t FOR VALUES FROM (0) TO (10)",
        "INSERT INTO #t VALUES (1, 1), (2, 2)");
    target.execute("CREATE TABLE #t (id int PRIMARY KEY, v int)");
    sync("#t");
  }

  @Test
  void aLaterPartitionAndAMovedRowArriveOnce() {
    createPartitioned();
    source.execute(
        "CREATE TABLE #high PARTITION OF #t FOR VALUES FROM (10) TO (20)",
        "INSERT INTO #high VALUES (11, 1)",
        "UPDATE #t SET id = 12 WHERE id = 2");
    assertThat(drain("#t").written()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE #low",
        "DROP TABLE #low",
        "ALTER TABLE #t DETACH PARTITION #low",
        "CREATE TABLE #high AS SELECT 11 AS id, 1 AS v; ALTER TABLE #high ALTER id SET NOT NULL; ALTER TABLE #t ATTACH PARTITION #high FOR VALUES FROM (10) TO (20)",
        "ALTER TABLE #low DISABLE TRIGGER USER; DELETE FROM #low WHERE id = 1; ALTER TABLE #low ENABLE TRIGGER USER"
      })
  void aChangeOfPartitionsIsReconciled(String change) {
    createPartitioned();
    source.execute(change);
    sync("#t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE #t DISABLE TRIGGER USER; DELETE FROM #t WHERE id = 1",
        "ALTER TABLE #t DISABLE TRIGGER USER; DELETE FROM #t WHERE id = 1; ALTER TABLE #t ENABLE TRIGGER USER",
        "ALTER TABLE #t ALTER v TYPE int USING v + 1",
        "ALTER TABLE #t DROP v; ALTER TABLE #t ADD v int"
      })
  void aChangeBehindTheTriggersIsReconciled(String change) {
    createTable();
    sync("#t");
    source.execute(change);
    sync("#t");
    source.execute("DELETE FROM #t WHERE id = 2");
    drain("#t");
  }

  @Test
  void aReplicaSessionIsCapturedAfterTriggersWereTurnedOffAndOn() {
    createTable();
    sync("#t");
    source.execute("ALTER TABLE #t DISABLE TRIGGER USER", "ALTER TABLE #t ENABLE TRIGGER USER");
    sync("#t");
    source.plain.executeAsAdmin(
        "SET session_replication_role = replica", source.name("DELETE FROM #t WHERE id = 1"));
    drain("#t");
  }

  @Test
  void aUnitThatMeetsARewriteDeletesNoLiveRow() throws Exception {
    createTable();
    target.execute("CREATE TABLE #notes (t int REFERENCES #t ON DELETE CASCADE)");
    sync("#t");
    target.execute("INSERT INTO #notes VALUES (1)");
    String queue = parts("TABLE", "#t").get(0);
    try (Pipeline pipeline = pipeline("#t").build()) {
      pipeline.start();
      source.execute("UPDATE #t SET v = 0 WHERE id = 2");
      awaitCopied("#t");
      try (Connection rewrite = source.begin("ALTER TABLE #t ALTER v TYPE int USING v + 0")) {
        source.execute("INSERT INTO " + queue + " (id) VALUES ('{1}')");
        await()
            .atMost(PATIENCE)
            .until(
                () ->
                    !source
                        .query(
                            "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = '#t'::regclass")
                        .isEmpty());
        rewrite.commit();
      }
      source.execute("INSERT INTO #t VALUES (4, 4)");
      awaitCopied("#t");
    }
    assertThat(target.rows("#notes")).containsExactly("1");
  }

  @Test
  void writesPassWhileTheSchemaHasAnotherNameOrTheQueueIsGone() {
    createTable();
    sync("#t");
    source.plain.executeAsAdmin(
        "ALTER SCHEMA public RENAME TO elsewhere",
        source.name("DELETE FROM elsewhere.#t WHERE id = 1"),
        "ALTER SCHEMA elsewhere RENAME TO public");
    sync("#t");
    source.execute("DROP TABLE " + parts("TABLE", "#t").get(0), "DELETE FROM #t WHERE id = 2");
    sync("#t");
  }

  @Test
  void theLastTableOfASchemaLeavesNothingThere() {
    createTable();
    source.execute("CREATE SCHEMA sales", "CREATE TABLE sales.#b (id int PRIMARY KEY)");
    target.execute("CREATE TABLE #b (id int PRIMARY KEY)");
    run(pipeline(TriggerQueue.of(source.table("#t"), source.table("sales.#b")), writer()));
    String tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'sales'";
    assertThat(source.query(tables)).hasSize(2);
    sync("#t");
    assertThat(source.query(tables)).containsExactly(source.name("#b"));
    assertThat(source.query("SELECT 1 FROM pg_trigger WHERE tgrelid = 'sales.#b'::regclass"))
        .isEmpty();
  }

  @Test
  void aTableFromASchemaThatSortsFirstComesAndGoesAndOrphansNothing() {
    createTable();
    sync("#t");
    String triggers = "SELECT tgname FROM pg_trigger WHERE tgrelid = '#t'::regclass ORDER BY 1";
    List<String> before = source.query(triggers);
    source.execute(
        "CREATE SCHEMA a#",
        "CREATE TABLE a#.#b (id int PRIMARY KEY)",
        "DELETE FROM #t WHERE id = 1");
    target.execute("CREATE TABLE #b (id int PRIMARY KEY)");

    SyncReport report =
        run(pipeline(TriggerQueue.of(source.table("#t"), source.table("a#.#b")), writer()));

    assertThat(List.of(report.written(), report.deleted())).containsExactly(0L, 1L);
    assertThat(source.query(triggers)).hasSize(4).isEqualTo(before);
    sync("#t");
    assertThat(source.query("SELECT tablename FROM pg_tables WHERE schemaname = 'a#'"))
        .containsExactly(source.name("#b"));
  }

  @Test
  void leavingTheSchemaOfTheRegisterOrphansNothingAndLosesNoDeletion() {
    createTable();
    source.execute("CREATE SCHEMA a#", "CREATE TABLE a#.#b (id int PRIMARY KEY)");
    target.execute("CREATE TABLE #b (id int PRIMARY KEY)");
    run(pipeline(TriggerQueue.of(source.table("#t"), source.table("a#.#b")), writer()));
    String inA = "SELECT tablename FROM pg_tables WHERE schemaname = 'a#'";
    assertThat(source.query(inA)).anyMatch(table -> table.endsWith("_register"));
    source.execute("DELETE FROM #t WHERE id = 1");

    sync("#t");

    assertThat(source.query(inA)).containsExactly(source.name("#b"));
    assertThat(
            source.query(
                "SELECT 1 FROM pg_trigger WHERE tgrelid IN ('#t'::regclass, 'a#.#b'::regclass)"))
        .hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      CREATE TYPE #k AS ENUM ('a', 'b', 'c') |                       | ALTER TYPE #k RENAME TO #new
      CREATE DOMAIN #k AS text               |                       | ALTER DOMAIN #k RENAME TO #new
      CREATE TYPE #k AS ENUM ('a', 'b', 'c') | PARTITION BY LIST (k) | CREATE SCHEMA #s; ALTER TYPE #k SET SCHEMA #s
      """)
  void renamingTheTypeOfAKeyFailsNoWrite(String type, String partitioned, String rename)
      throws SQLException {
    source.execute(
        type,
        "CREATE TABLE #t (k #k, n int, PRIMARY KEY (k, n)) " + Objects.toString(partitioned, ""));
    if (partitioned != null) {
      source.execute("CREATE TABLE #p PARTITION OF #t DEFAULT");
    }
    target.execute("CREATE TABLE #t (k text, n int, PRIMARY KEY (k, n))");
    sync("#t");
    source.execute("INSERT INTO #t VALUES ('a', 1), ('a', 2)");
    drain("#t");
    String queueTable = parts("TABLE", "#t").get(0);

    source.execute(rename);
    // A session that has not compiled the functions yet.
    try (Connection fresh =
        source.begin(
            "INSERT INTO #t SELECT 'b', i FROM generate_series(1, 10001) i",
            "UPDATE #t SET k = 'c' WHERE k = 'a' AND n = 1",
            "DELETE FROM #t WHERE n > 1")) {
      fresh.commit();
    }

    assertThat(source.query("SELECT 1 FROM " + queueTable + " WHERE driftless_op = 2"))
        .as("gaps")
        .isEmpty();
    sync("#t");
  }

  @Test
  void theSameSourceAtAnotherAddressIsFollowedOn() {
    createTable();
    sync("#t");
    source.execute("DELETE FROM #t WHERE id = 1");
    String url =
        source.url().contains("localhost")
            ? source.url().replace("localhost", "127.0.0.1")
            : source.url().replace("127.0.0.1", "localhost");

    try (Database moved = Database.connect(url, source.plain.user(), source.plain.password())) {
      TriggerQueue queue = TriggerQueue.of(moved.table(source.name("#t")));
      assertThat(queue.addresses()).isNotEqualTo(queue("#t").addresses());
      SyncReport report = run(pipeline(queue, writer()));
      assertThat(List.of(report.written(), report.deleted())).containsExactly(0L, 1L);
    }
  }

  @Test
  void aTableWhoseRowsLieInInheritingTablesIsRefused() {
    createTable();
    source.execute("CREATE TABLE #child () INHERITS (#t)");
    assertThatThrownBy(() -> sync("#t")).hasMessageContaining("inherit");
  }

  @Test
  void aFollowedQueueGivesItsSpaceBack() {
    createTable();
    sync("#t");
    String queue = parts("TABLE", "#t").get(0);
    source.execute(
        "INSERT INTO #t SELECT i, 0 FROM generate_series(4, 100) i",
        "DO $$ BEGIN FOR i IN 1..70000 LOOP UPDATE #t SET v = i WHERE id = i % 100; IF i % 500 = 0 THEN COMMIT; END IF; END LOOP; END $$");
    String large = "SELECT pg_relation_size('" + queue + "') > 1000000";
    assertThat(source.query(large)).containsExactly("t");
    try (Pipeline pipeline = pipeline("#t").build()) {
      pipeline.start();
      await().atMost(PATIENCE).until(() -> source.query(large).contains("f"));
    }
    assertCopied("#t");
  }
}
