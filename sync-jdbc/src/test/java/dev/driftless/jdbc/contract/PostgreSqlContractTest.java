package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Reject;
import dev.driftless.core.SyncReport;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.Timeouts;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

class PostgreSqlContractTest {
  @Nested
  class Writes extends WriteContract {
    Writes() {
      super(Engine.POSTGRESQL);
    }

    @Override
    List<String> auditTrigger() {
      return List.of(
          "CREATE FUNCTION #note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO #log VALUES (NEW.id); RETURN NEW; END$$",
          "CREATE TRIGGER #audit AFTER INSERT ON #a FOR EACH ROW EXECUTE FUNCTION #note()");
    }
  }

  @Nested
  class Rejects extends RejectContract {
    Rejects() {
      super(Engine.POSTGRESQL);
    }

    @Override
    String caselessText() {
      target.execute("CREATE EXTENSION IF NOT EXISTS citext");
      return "citext";
    }
  }

  @Nested
  class Constraints extends ConstraintContract {
    Constraints() {
      super(Engine.POSTGRESQL);
    }
  }

  @Nested
  class Loads extends LoadContract {
    Loads() {
      super(Engine.POSTGRESQL);
    }
  }

  @Nested
  class Replacements extends ReplaceContract {
    Replacements() {
      super(Engine.POSTGRESQL);
    }
  }

  @Nested
  class Failures extends FailureContract {
    Failures() {
      super(Engine.POSTGRESQL);
    }
  }

  @Nested
  class Connections extends ConnectionContract {
    Connections() {
      super(Engine.POSTGRESQL);
    }

    @Override
    String settings() {
      return "SELECT pg_backend_pid(), name, setting FROM pg_settings ORDER BY name";
    }
  }

  @Nested
  class Processes extends ProcessContract {
    Processes() {
      super(Engine.POSTGRESQL);
    }
  }

  @Nested
  class Server extends ServerContract {
    Server() {
      super(Engine.POSTGRESQL);
    }

    @Override
    String revokeTemporaryTables(TestDatabase database) {
      return "REVOKE TEMP ON DATABASE " + database.name() + " FROM PUBLIC, " + database.user();
    }

    @Override
    List<String> createSchema(TestDatabase database, String name) {
      return List.of("CREATE SCHEMA " + name + " AUTHORIZATION " + database.user());
    }

    @Override
    String dropSchema(String name) {
      return "DROP SCHEMA " + name + " CASCADE";
    }

    @Override
    String sleep() {
      return "pg_sleep(10)";
    }

    @Override
    String readOnly(TestDatabase database, boolean on) {
      return "ALTER ROLE " + database.user() + " SET default_transaction_read_only = " + on;
    }
  }

  @Nested
  class Particulars extends Contract {
    Particulars() {
      super(Engine.POSTGRESQL);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aConnectionThatIsLostInTheMiddleOfACopyIsGivenUp() {
      source.execute("CREATE TABLE #once AS SELECT 1 AS n");
      target.execute("CREATE TABLE #a (id int PRIMARY KEY)");
      String rows =
          "SELECT id FROM generate_series(1, 9) id WHERE CASE WHEN id = 5 AND EXISTS (SELECT FROM #once)"
              + " THEN pg_terminate_backend(pg_backend_pid()) ELSE true END";

      FullLoad load = FullLoad.of(source.database.query(source.name("#a"), source.name(rows)));

      assertThatThrownBy(() -> run(load, writer())).hasMessageContaining("tried 5 times");
      source.execute("DELETE FROM #once");
      run(load, writer());

      assertThat(target.rows("#a")).hasSize(9);
    }

    @Test
    void aTransactionThatHasStalledInACopyIsEndedByOneThatItBlocks() throws Exception {
      target.execute(
          "CREATE TABLE #a (id int PRIMARY KEY, n int)", "INSERT INTO #a VALUES (1, 0), (2, 0)");
      Duration second = Duration.ofSeconds(1);
      Database impatient =
          Database.of(target.pool, new Timeouts(second, second, Duration.ofMinutes(1)));
      try (Transaction frozen = impatient.connections().begin(Access.WRITE, second);
          AutoCloseable cut = () -> frozen.connection().abort(Runnable::run);
          Connection application = target.begin("UPDATE #a SET n = 7 WHERE id = 2")) {
        frozen.execute(target.name("UPDATE #a SET n = 1 WHERE id = 1"));
        frozen
            .connection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn(target.name("COPY #a FROM STDIN"));

        run(changes(List.of(schema("#a", Kind.INT32, "n").row(1, 2))), JdbcWriter.into(impatient));

        application.commit();
      }
      assertThat(target.rows("#a")).containsExactly("1 2", "2 7");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 300})
    void aRowThatAPolicyRefusesIsRejected(int n) {
      target.execute(
          "CREATE TABLE #a (id int PRIMARY KEY, n int)",
          "ALTER TABLE #a ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
          "CREATE POLICY small ON #a USING (n < 9)");
      TableSchema a = schema("#a", Kind.INT32, "n");
      assertThat(keys(writer().write(rows(1, n, i -> a.row(i, i == 2 ? 9 : 0)), 1).rejects()))
          .containsExactly("id=2");
      assertThat(keys(writer().write(rows(1, n, i -> a.row(i, i == 3 ? 9 : 1)), 1).rejects()))
          .containsExactly("id=3");
      assertThat(target.rows("#a")).hasSize(n).contains("2 1", "3 0");
    }

    @Test
    void deferredConstraintsCostOnlyTheirRows() {
      target.execute(
          "CREATE TABLE #a (id int PRIMARY KEY, u int UNIQUE DEFERRABLE INITIALLY DEFERRED, up int REFERENCES #a DEFERRABLE INITIALLY DEFERRED)");
      TableSchema a = schema("#a", Kind.INT32, "u", "up");
      assertThat(
              keys(
                  writer()
                      .write(List.of(a.row(1, 1, 1), a.row(2, 1, 1), a.row(3, 3, 9)), 2)
                      .rejects()))
          .containsExactlyInAnyOrder("id=2", "id=3");
      assertThat(target.rows("#a")).containsExactly("1 1 1");
    }

    @Test
    void aRowWithoutAPartitionIsRejected() {
      target.execute(
          "CREATE TABLE #a (id serial PRIMARY KEY) PARTITION BY RANGE (id)",
          "CREATE TABLE #low PARTITION OF #a FOR VALUES FROM (2) TO (999)");
      assertThat(keys(writer().write(rows(1, 300, schema("#a", Kind.INT32)::row), 1).rejects()))
          .containsExactly("id=1");
      assertThat(target.query("INSERT INTO #a DEFAULT VALUES RETURNING id")).containsExactly("301");
    }
  }

  @Nested
  class HiddenRows extends Contract {
    HiddenRows() {
      super(Engine.POSTGRESQL);
    }

    @Test
    void replacingAParentLeavesTheRowsOfItsHeirs() {
      both(
          "CREATE TABLE #city (id int PRIMARY KEY, v int)",
          "CREATE TABLE #capital (PRIMARY KEY (id)) INHERITS (#city)");
      source.execute(
          "INSERT INTO #city VALUES (1, 1)", "INSERT INTO #capital VALUES (1, 2), (2, 2)");
      List<Table> tables =
          source.database.tables().stream()
              .filter(table -> table.name().startsWith(source.name("#")))
              .toList();
      run(FullLoad.of(tables), writer());
      run(FullLoad.of(tables).replacing(), writer());
      assertCopied("ONLY #city", "#capital");
    }

    @Test
    void aChangeThatAPolicyHidesIsRejected() {
      target.execute(
          "CREATE TABLE #a (id int PRIMARY KEY, v int)",
          "INSERT INTO #a VALUES (1, 0), (2, 0), (3, 0)",
          "ALTER TABLE #a ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
          "CREATE POLICY reads ON #a FOR SELECT USING (true)",
          "CREATE POLICY changes ON #a FOR UPDATE USING (id = 1)");
      TableSchema a = schema("#a", Kind.INT32, "v");
      assertThat(
              keys(writer().write(List.of(a.row(1, 1), a.row(2, 1), a.deletion(3)), 2).rejects()))
          .containsExactly("id=2", "id=3");
      assertThat(target.rows("#a")).containsExactly("1 1", "2 0", "3 0");
    }

    @Test
    void aRowWithAnotherIdentityIsRejectedAndNotAdded() {
      target.execute(
          "CREATE TABLE #a (id int GENERATED ALWAYS AS IDENTITY (START 7) PRIMARY KEY, nk int)",
          "INSERT INTO #a (nk) VALUES (5)");
      SyncReport report =
          writer().write(List.of(schema("#a", Kind.INT32, "nk").identifiedBy("nk").row(1, 5)), 1);
      assertThat(report.rejects()).extracting(Reject::column).containsExactly("id");
      assertThat(target.rows("#a")).containsExactly("7 5");
    }
  }
}
