package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.Reject;
import dev.driftless.core.SyncReport;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.Table;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
