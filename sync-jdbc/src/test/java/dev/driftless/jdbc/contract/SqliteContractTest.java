package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Row;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteContractTest {
  @Nested
  class Writes extends WriteContract {
    Writes() {
      super(Engine.SQLITE);
    }

    @Override
    String identity() {
      return "integer PRIMARY KEY AUTOINCREMENT";
    }
  }

  @Nested
  class Rejects extends RejectContract {
    Rejects() {
      super(Engine.SQLITE);
    }

    @Override
    String caselessText() {
      return "text COLLATE NOCASE";
    }
  }

  @Nested
  class Constraints extends ConstraintContract {
    Constraints() {
      super(Engine.SQLITE);
    }

    @Override
    void createCycle(String nullness) {
      source.execute(
          "CREATE TABLE #a (id int PRIMARY KEY, b int)",
          "CREATE TABLE #b (id int PRIMARY KEY, a int)");
      target.execute(
          "CREATE TABLE #a (id int PRIMARY KEY, b int " + nullness + " REFERENCES #b (id))",
          "CREATE TABLE #b (id int PRIMARY KEY, a int NOT NULL REFERENCES #a (id))");
    }
  }

  @Nested
  class Loads extends LoadContract {
    Loads() {
      super(Engine.SQLITE);
    }

    @Override
    String uuidType() {
      return "text";
    }

    @Override
    void allowWritesDuringReads() {
      source.execute("PRAGMA journal_mode = WAL");
    }
  }

  @Nested
  class Replacements extends ReplaceContract {
    Replacements() {
      super(Engine.SQLITE);
    }
  }

  @Nested
  class Failures extends FailureContract {
    Failures() {
      super(Engine.SQLITE);
    }
  }

  @Nested
  class Connections extends ConnectionContract {
    Connections() {
      super(Engine.SQLITE);
    }

    @Override
    String settings() {
      return "SELECT * FROM pragma_busy_timeout, pragma_cache_spill, pragma_foreign_keys, pragma_defer_foreign_keys";
    }
  }

  @Nested
  class Processes extends ProcessContract {
    Processes() {
      super(Engine.SQLITE);
    }
  }

  @Nested
  class Particulars extends Contract {
    Particulars() {
      super(Engine.SQLITE);
    }

    // W8
    @ParameterizedTest
    @ValueSource(strings = {"max_page_count=8", "open_mode=1"})
    void aFullOrReadOnlyFileRejectsNoRow(String option) {
      target.execute("CREATE TABLE #a (id int PRIMARY KEY, v text)");
      TableSchema a = schema("#a", Kind.TEXT, "v");
      List<Row> rows = rows(1, 300, i -> a.row(i, "x".repeat(4000)));
      try (Database database = Database.connect(target.url() + "&" + option)) {
        assertThatThrownBy(() -> JdbcWriter.into(database).write(rows, 1000))
            .hasMessageMatching(".*(is full|readonly).*")
            .isInstanceOfSatisfying(
                SyncException.class, e -> assertThat(e.report().rejected()).isZero());
      }
      assertThat(target.rows("#a")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPLACE", "IGNORE", "ROLLBACK"})
    void aTablesOwnConflictPolicyLosesNoRow(String policy) {
      target.execute(
          "CREATE TABLE #a (id int PRIMARY KEY, u int UNIQUE ON CONFLICT " + policy + ")");
      TableSchema a = schema("#a", Kind.INT32, "u");
      assertThat(keys(writer().write(List.of(a.row(1, 1), a.row(2, 1)), 1).rejects()))
          .containsExactly("id=2");
      assertThat(target.rows("#a")).containsExactly("1 1");
    }

    @Test
    void aDeferredForeignKeyCostsOnlyItsRows() {
      target.execute(
          "CREATE TABLE #p (id int PRIMARY KEY)",
          "INSERT INTO #p VALUES (1), (2)",
          "CREATE TABLE #c (id int PRIMARY KEY, p int REFERENCES #p (id) DEFERRABLE INITIALLY DEFERRED)");
      TableSchema p = schema("#p", Kind.INT32);
      TableSchema c = schema("#c", Kind.INT32, "p");
      assertThat(keys(writer().write(List.of(c.row(7, 1), c.row(8, 9)), 1).rejects()))
          .containsExactly("id=8");
      assertThat(keys(writer().write(List.of(p.deletion(1), p.deletion(2)), 1).rejects()))
          .containsExactly("id=1");
      assertThat(target.rows("#p")).containsExactly("1");
      assertThat(target.rows("#c")).containsExactly("7 1");
    }
  }
}
