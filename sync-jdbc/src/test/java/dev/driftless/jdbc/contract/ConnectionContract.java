package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a host lends is given back, and what the library opens is closed. */
abstract class ConnectionContract extends Contract {
  ConnectionContract(Engine engine) {
    super(engine);
  }

  /** A query for the session's settings. */
  abstract String settings();

  /** The name by which the library's first temporary table could be read. */
  String temporaryTable() {
    return engine.quote("driftless_tmp_1");
  }

  private List<String> state(HikariDataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      List<String> state = new ArrayList<>(Site.query(connection, settings()));
      state.add(
          connection.getAutoCommit()
              + " "
              + connection.getTransactionIsolation()
              + " "
              + connection.getNetworkTimeout());
      assertThatThrownBy(() -> Site.query(connection, "SELECT * FROM " + temporaryTable()))
          .isInstanceOf(SQLException.class);
      return state;
    }
  }

  private void oldAndNewRows(String newTable) {
    target.execute("CREATE TABLE #a (id int NOT NULL PRIMARY KEY, n int CHECK (n < 9))");
    target.fill("#a", 300, i -> (i + 10) + ", 0");
    both("CREATE TABLE " + newTable + " (id int NOT NULL PRIMARY KEY, n int)");
    source.fill(newTable, 300, i -> i + (i == 7 ? ", 9" : ", 1"));
    target.fill(newTable, 300, i -> i + (i == 7 ? ", 9" : ", 1"));
  }

  private void failThenLoadThenReplace(Database from, Database to) {
    FullLoad load = FullLoad.of(from.table(source.name("#new")));
    Function<FullLoad, PipelineBuilder> copy =
        each ->
            pipeline(each, JdbcWriter.into(to))
                .table(source.name("#new"), t -> t.renameTo(target.name("#a")));
    assertThatThrownBy(() -> run(copy.apply(load)))
        .isInstanceOfSatisfying(
            SyncException.class,
            e -> assertThat(e.report().rejected()).as(e.getMessage()).isEqualTo(1));
    run(copy.apply(load).continueOnErrors(1));
    run(copy.apply(load.replacing()).continueOnErrors(1).pageSize(30, 1 << 20));
    assertThat(target.rows("#a")).isEqualTo(source.rows("#new WHERE id <> 7"));
  }

  // W16
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPoolOfOneGetsItsConnectionBackAsItWas(boolean autoCommit) throws SQLException {
    oldAndNewRows("#new");
    try (HikariDataSource from = source.pool(1, autoCommit);
        HikariDataSource to = target.pool(1, autoCommit)) {
      List<List<String>> before = List.of(state(from), state(to));
      failThenLoadThenReplace(Database.of(from), Database.of(to));
      assertThat(List.of(state(from), state(to))).isEqualTo(before);
    }
  }

  // W16
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPoolOfTwoServesBothSourceAndTarget(boolean autoCommit) throws SQLException {
    oldAndNewRows("#new");
    try (HikariDataSource pool = target.pool(2, autoCommit)) {
      List<String> before = state(pool);
      Database wrapped = Database.of(Intercepted.pool(pool, (real, method) -> {}));
      failThenLoadThenReplace(wrapped, wrapped);
      assertThat(state(pool)).isEqualTo(before);
    }
  }

  @Test
  void noThreadIsLeftAfterClosing() {
    both("CREATE TABLE #a (id int NOT NULL PRIMARY KEY)");
    source.fill("#a", 30, i -> "" + i);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Database own =
        Database.connect(target.url(), target.plain.user(), target.plain.password())) {
      run(load("#a"), JdbcWriter.into(own).pageRows(2));
    }
    assertCopied("#a");
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .noneMatch(thread -> thread.getName().startsWith("driftless")));
  }
}
