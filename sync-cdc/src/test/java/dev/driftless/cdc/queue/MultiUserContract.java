package dev.driftless.cdc.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.jdbc.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** For databases that have users, concurrent writers and columns whose type can change. */
abstract class MultiUserContract extends Contract {
  MultiUserContract(Setup setup) {
    super(setup);
  }

  /** The user as a GRANT names it. */
  String account(String user) {
    return user;
  }

  String createUser(String user) {
    return "CREATE USER " + account(user) + " PASSWORD 'secret'";
  }

  String readerRights() {
    return "SELECT";
  }

  String widenKey() {
    return "ALTER TABLE #t ALTER COLUMN id SET DATA TYPE bigint";
  }

  private String newUser(String rights, String... tables) {
    String user = "u" + UUID.randomUUID().toString().substring(0, 8);
    source.plain.executeAsAdmin(createUser(user));
    for (String table : tables) {
      source.plain.executeAsAdmin(
          source.name("GRANT " + rights + " ON " + table + " TO " + account(user)));
    }
    return user;
  }

  @Test
  void aLateCommitArrivesAndBlocksNothing() throws SQLException {
    createTable();
    sync("#t");
    source.execute("INSERT INTO #t VALUES (4, 4)");
    try (Connection late = source.begin("INSERT INTO #t VALUES (5, 5)")) {
      try (Connection undone = source.begin("INSERT INTO #t VALUES (6, 6)")) {
        undone.rollback();
      }
      source.execute("INSERT INTO #t VALUES (7, 7)");
      assertThat(drain("#t").written()).isEqualTo(2);
      assertThat(drain("#t").written()).isZero();
      late.commit();
    }
    assertThat(drain("#t").written()).isEqualTo(1);
  }

  @Test
  void aWidenedKeyFailsNoWrite() {
    createTable();
    sync("#t");
    both(widenKey());
    source.execute("INSERT INTO #t VALUES (9000000000, 4)", "DELETE FROM #t WHERE id = 1");
    sync("#t");
    source.execute("DELETE FROM #t WHERE v = 4");
    drain("#t");
  }

  @Test
  void anApplicationNeedsNoRightsOnTheQueue() throws SQLException {
    createTable();
    String user = newUser("SELECT, INSERT, UPDATE, DELETE", "#t");
    sync("#t");
    try (Connection application = DriverManager.getConnection(source.plain.url(), user, "secret")) {
      source.execute(
          application,
          "INSERT INTO #t VALUES (4, 4)",
          "UPDATE #t SET v = 0 WHERE id = 1",
          "DELETE FROM #t WHERE id = 2");
    }
    drain("#t");
  }

  @Test
  void aUserWhoCannotInstallFollowsWhatADbaInstalled() {
    source.execute(
        "CREATE TABLE #p (id int PRIMARY KEY)",
        "CREATE TABLE #t (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES #p (id) ON DELETE CASCADE)",
        "INSERT INTO #p VALUES (1), (2)",
        "INSERT INTO #t VALUES (1, 1), (2, 2)");
    target.execute("CREATE TABLE #t (id int PRIMARY KEY, p int)");
    List<String> before = source.query(setup.objects());
    try (Database reader =
        Database.connect(source.plain.url(), newUser(readerRights(), "#p", "#t"), "secret")) {
      TriggerQueue queue = TriggerQueue.of(reader.table(source.name("#t")));
      assertThatThrownBy(() -> run(pipeline(queue, writer()))).hasMessageContaining("installSql");
      source.plain.executeAsAdmin(queue.installSql(name()).statements().toArray(String[]::new));
      run(pipeline(queue, writer()));
      source.execute("DELETE FROM #p WHERE id = 1", "INSERT INTO #t VALUES (3, 2)");
      assertThat(run(pipeline(queue, writer())).notices()).isEmpty();
      assertCopied("#t");
      source.plain.executeAsAdmin("DROP TABLE " + parts("TABLE", "#t").get(0));
      assertThatThrownBy(() -> run(pipeline(queue, writer()))).hasMessageContaining("installSql");
      source.plain.executeAsAdmin(queue.uninstallSql(name()).statements().toArray(String[]::new));
    }
    assertThat(source.query(setup.objects())).isEqualTo(before);
  }
}
