package dev.driftless.cdc.polling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.cdc.Probes;
import dev.driftless.core.Probe;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class PostgreSqlPollingTest {
  @Nested
  class Values extends ValueContract {
    Values() {
      super(Engine.POSTGRESQL);
    }

    @Test
    void infinityBlindsNothing() {
      create(instant());
      insert(1, "'-infinity'");
      insert(2, "'infinity'");
      assertSends(2, watermark());
      insert(3, "now()");
      assertSends(1, watermark());
    }
  }

  @Nested
  class Runs extends RunContract {
    Runs() {
      super(Engine.POSTGRESQL);
    }
  }

  @Nested
  class Deletes extends DeleteContract {
    Deletes() {
      super(Engine.POSTGRESQL);
    }
  }

  @Nested
  class LateCommits extends LateCommitContract {
    LateCommits() {
      super(Engine.POSTGRESQL);
    }

    @Test
    void aTransactionThatWritesOnlyAfterThePollsIsWaitedFor() throws SQLException {
      createHourly(3);
      run(watermark());
      try (Connection late = source.begin("SELECT 1")) {
        overtake(watermark());
        source.execute(late, "INSERT INTO #a VALUES (4, " + hour(4) + ", 0)");
        late.commit();
      }
      assertSends(1, watermark());
    }
  }

  @Nested
  class Probing extends ProbeContract {
    Probing() {
      super(Engine.POSTGRESQL);
    }

    @Override
    String writing() {
      source.execute(
          "CREATE FUNCTION #wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM #a; SELECT 1'");
      return "SELECT #wipe()";
    }

    @Test
    void escapeStringsAndDollarQuotesAreUnderstood() {
      assertThat(query("SELECT E'a\\';b', $x$;'$x$;").test().value()).containsExactly("a';b", ";'");
      assertThatThrownBy(() -> query("SELECT E'\\''; SELECT 'b'"))
          .hasMessageContaining("one statement");
    }

    @Test
    @Override
    void tableCountersWorkOnlyOnPostgreSql() {
      source.execute(
          "CREATE TABLE #a (id int) PARTITION BY LIST (id)",
          "CREATE TABLE #one PARTITION OF #a FOR VALUES IN (1)");
      Probe counters = Probes.tableCounters(source.table("#a"));
      assertThat(counters.test().findings()).isEmpty();
      assertThat(counters.test().value()).isEqualTo(counters.test().value());
      for (String change :
          List.of(
              "INSERT INTO #a VALUES (1)",
              "CREATE TABLE #two PARTITION OF #a FOR VALUES IN (2)",
              "INSERT INTO #two VALUES (2)",
              "UPDATE #two SET id = 2",
              "DELETE FROM #one",
              "TRUNCATE #a")) {
        var before = counters.test().value();
        source.plain.execute(source.name(change));
        await(change).until(() -> !counters.test().value().equals(before));
      }
    }

    @Test
    void withoutTrackCountsTheCountersSaySoAndAlwaysFire() {
      try (TestDatabase blind = engine.newDatabase()) {
        blind.execute("CREATE TABLE a (id int)");
        blind.executeAsAdmin("ALTER DATABASE " + blind.name() + " SET track_counts = off");
        try (Database database = Database.connect(blind.url(), blind.user(), blind.password())) {
          Probe counters = Probes.tableCounters(database.table("a"));
          assertThat(counters.test().findings().toString()).contains("track_counts");
          assertThat(counters.test().value()).isNotEqualTo(counters.test().value());
        }
      }
    }
  }

  @Nested
  class Cost extends CostContract {
    Cost() {
      super(Engine.POSTGRESQL);
    }

    @Override
    long rowsRead(Consumer<Database> work) {
      return RowsRead.onPostgreSql(source, work);
    }
  }
}
