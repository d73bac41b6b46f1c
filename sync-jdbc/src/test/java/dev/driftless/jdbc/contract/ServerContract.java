package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.driftless.core.Lease;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Row;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.Timeouts;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * What a server adds: rights, passwords, schemas and silence. The target's user has no temporary
 * tables.
 */
abstract class ServerContract extends Contract {
  ServerContract(Engine engine) {
    super(engine);
  }

  /** Takes a user's right to create temporary tables. */
  abstract String revokeTemporaryTables(TestDatabase database);

  /** Creates a schema in which the database's user may do anything. */
  abstract List<String> createSchema(TestDatabase database, String name);

  abstract String dropSchema(String name);

  /** An expression that takes ten seconds. */
  abstract String sleep();

  /** Turns all further connections read-only, or back. */
  abstract String readOnly(TestDatabase database, boolean on);

  @BeforeAll
  void restrictTheTargetsUser() {
    target.plain.executeAsAdmin(revokeTemporaryTables(target.plain));
    target.pool.getHikariPoolMXBean().softEvictConnections();
  }

  @Test
  void largePagesNeedNoTemporaryTable() {
    target.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, u int NOT NULL UNIQUE, up int, FOREIGN KEY (up) REFERENCES #a (id))");
    TableSchema a = schema("#a", Kind.INT32, "u", "up");
    writer().pageRows(250).write(rows(1, 600, i -> a.row(i, i, 601 - i)));
    writer().write(rows(1, 600, i -> a.row(i, 601 - i, i > 300 ? 301 : 1)));
    writer().write(rows(1, 300, a::deletion));
    assertThat(target.query("SELECT count(*), min(id), min(id + u), max(id + u), min(up) FROM #a"))
        .containsExactly("300 301 601 601 301");
  }

  @Test
  void replacingWithoutTemporaryTablesSaysWhichRightItNeeds() {
    both("CREATE TABLE #a (id int PRIMARY KEY)", "INSERT INTO #a VALUES (1)");
    target.execute("INSERT INTO #a VALUES (2)");
    assertThatThrownBy(() -> run(load("#a").replacing(), writer()))
        .hasMessageContaining("the right to create temporary tables");
    assertThat(target.rows("#a")).containsExactly("1", "2");
  }

  // W8
  @Test
  void aReadOnlyTargetRejectsNoRow() {
    target.execute("CREATE TABLE #a (id int PRIMARY KEY)");
    List<Row> rows = rows(1, 300, schema("#a", Kind.INT32)::row);
    target.plain.executeAsAdmin(readOnly(target.plain, true));
    try (HikariDataSource pool = target.pool(1, true)) {
      assertThatThrownBy(() -> JdbcWriter.into(Database.of(pool)).write(rows, 1000))
          .isInstanceOfSatisfying(
              SyncException.class, e -> assertThat(e.report().rejected()).isZero());
    } finally {
      target.plain.executeAsAdmin(
          "START TRANSACTION READ WRITE", readOnly(target.plain, false), "COMMIT");
    }
    assertThat(target.rows("#a")).isEmpty();
  }

  @Test
  void anotherSchemaIsWrittenAndRead() {
    String other = source.plain.name() + "other";
    source.plain.executeAsAdmin(createSchema(source.plain, other).toArray(String[]::new));
    try {
      both("CREATE TABLE #a (id int PRIMARY KEY)");
      source.fill("#a", 300, i -> "" + i);
      JdbcWriter writer = JdbcWriter.into(source.database.schema(other)).createMissingTables();
      run(load("#a"), writer);
      run(load("#a").replacing(), writer);
      assertThat(source.rows(other + ".#a")).hasSize(300);
      assertThat(source.rows(other + ".driftless_pipeline")).hasSize(1);
      run(load(other + ".#a"), writer());
      assertCopied("#a");
    } finally {
      source.plain.executeAsAdmin(dropSchema(other));
    }
  }

  @Test
  void aWrongPasswordIsInNoMessage() {
    String url = target.url();
    String user = target.plain.user();
    assertThatThrownBy(() -> Database.connect(url, user, "s3cret"))
        .isInstanceOf(SyncException.class)
        .satisfies(DatabaseTest::assertNoSecret);
    assertThatThrownBy(() -> Database.connect(url + "?user=" + user + "&password=s3cret"))
        .isInstanceOf(SyncException.class)
        .satisfies(DatabaseTest::assertNoSecret);
  }

  @Test
  void aSilentSourceFailsTheRun() {
    Duration minute = Duration.ofMinutes(1);
    Table slow =
        Database.of(source.pool, new Timeouts(minute, minute, Duration.ofSeconds(1)))
            .query(source.name("#a"), "SELECT 1 AS id, CONCAT(" + sleep() + ") AS v");
    target.execute("CREATE TABLE #a (id int PRIMARY KEY, v text)");
    assertThatThrownBy(() -> run(pipeline(FullLoad.of(slow), writer()).retry(1, minute)))
        .isInstanceOf(SyncException.class)
        .hasMessageContaining("SQLState 08");
    assertThat(target.rows("#a")).isEmpty();
  }

  @Test
  void aDeadHoldersLeaseRunsOutAlsoAfterTheClockWasSetBack() {
    StateStore store = writer().stateStore().orElseThrow();
    Lease dead = store.acquire(target.name("#dead"), Duration.ofMillis(100)).orElseThrow();
    target.execute(
        "UPDATE driftless_pipeline SET lease_expires = lease_expires + 3600000 WHERE name = '#dead'");

    try (Lease next = store.acquire(target.name("#dead"), Duration.ofMillis(100)).orElseThrow()) {
      assertThat(dead.renew()).isFalse();
    }
  }

  @Test
  void theServerEndsTheTransactionOfAFrozenHolder() {
    StateStore store = writer().stateStore().orElseThrow();
    List<StateEntry> entry = List.of(new StateEntry(new byte[] {1}, new byte[] {1}));
    try (Lease frozen =
            store.acquire(target.name("#frozen"), Duration.ofMillis(100)).orElseThrow();
        StateTransaction stuck = frozen.begin()) {
      stuck.put("s", entry);
      try (Lease next = store.acquire(target.name("#frozen"), Duration.ofMinutes(1)).orElseThrow();
          StateTransaction state = next.begin()) {
        state.put("s", entry);
        state.commit();
      }
      assertThatThrownBy(stuck::commit).isInstanceOf(PassingFault.class);
    }
  }
}
