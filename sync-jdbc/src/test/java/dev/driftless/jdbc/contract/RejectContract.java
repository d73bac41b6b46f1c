package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Row;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.Table;
import dev.driftless.testkit.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One bad row costs one row. */
abstract class RejectContract extends Contract {
  RejectContract(Engine engine) {
    super(engine);
  }

  // W1
  @ParameterizedTest
  @ValueSource(ints = {10, 400})
  void eachBadRowIsNamedAndTheRestStored(int n) {
    target.execute(
        "CREATE TABLE #p (id int PRIMARY KEY)",
        "INSERT INTO #p VALUES (1)",
        "CREATE TABLE #a (id int PRIMARY KEY, code int NOT NULL, n int, p int, u int UNIQUE, CONSTRAINT #small CHECK (n < 100), FOREIGN KEY (p) REFERENCES #p (id))");
    TableSchema a = schema("#a", Kind.INT32, "code", "n", "p", "u");
    List<Row> rows =
        new ArrayList<>(
            rows(
                1,
                n,
                i ->
                    a.row(i, i == 2 ? null : 1, i == 4 ? 900 : 1, i == 6 ? 2 : 1, i == 8 ? 7 : i)));
    rows.add(a.row(1, 5, 5, 1, -1));
    SyncReport report = writer().insert().write(rows, 5);
    assertThat(report.rejects())
        .extracting(r -> (r.key() + " " + r.column()).toLowerCase(Locale.ROOT))
        .containsExactlyInAnyOrder("id=2 code", "id=4 n", "id=6 p", "id=8 u", "id=1 id");
    assertThat(report.rejects())
        .allSatisfy(
            reject -> {
              assertThat(reject.table()).isEqualTo(a.name());
              assertThat(reject.sqlState()).hasSize(5);
              assertThat(reject.reason()).isNotBlank();
            });
    assertThat(report.written()).isEqualTo(n - 4L);
    assertThat(target.rows("#a")).hasSize(n - 4).contains("1 1 1 1 1");
  }

  // W1
  @Test
  void moreBadRowsThanAServerKeepsWarningsForAreAllRejected() {
    source.execute("CREATE TABLE #a (id int PRIMARY KEY, code varchar(9))");
    target.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, code varchar(3) CHECK (length(code) <= 3 AND code <> 'bad'))");
    source.fill(
        "#a", 300, i -> i + (i % 3 == 0 ? ", 'ok'" : i % 3 == 1 ? ", 'toolong'" : ", 'bad'"));
    assertThat(runTolerantly(load("#a"), writer()).rejected()).isEqualTo(200);
    assertThat(target.rows("#a")).isEqualTo(source.rows("#a WHERE code = 'ok'"));
  }

  // W3
  @ParameterizedTest
  @ValueSource(ints = {2, 300})
  void aClashOnAnotherUniqueColumnLeavesTheOtherRowAlone(int n) {
    target.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, pos int UNIQUE, v int)",
        "INSERT INTO #a VALUES (1, 2, 0)");
    TableSchema a = schema("#a", Kind.INT32, "pos", "v");
    assertThat(keys(writer().write(rows(2, n, i -> a.row(i, i, 1)), 1).rejects()))
        .containsExactly("id=2");
    assertThat(target.rows("#a")).hasSize(n - 1).contains("1 2 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"int", "bigint", "varchar(9)"})
  void aClashShowsNoValueOfTheOtherRow(String keyType) {
    target.execute(
        "CREATE TABLE #a (id %s PRIMARY KEY, code varchar(9) UNIQUE, v varchar(9))"
            .formatted(keyType),
        "INSERT INTO #a VALUES ('1', 'taken', 's3cret')");
    TableSchema a = schema("#a", Kind.TEXT, "code", "v");
    List<Row> clashing = List.of(a.row(1, "free", "new"), a.row(2, "taken", "new"));

    assertThat(writer().insert().write(clashing, 2).rejects())
        .hasSize(2)
        .allSatisfy(reject -> assertThat(reject.reason()).doesNotContain("s3cret"));
  }

  @Test
  void theRowPastTheBudgetRollsItsUnitBack() {
    target.execute("CREATE TABLE #a (id int PRIMARY KEY, n int CHECK (n > 2))");
    TableSchema a = schema("#a", Kind.INT32, "n");
    ChangeDetector changes = changes(rows(1, 5, i -> a.row(i, i)));
    assertThatThrownBy(() -> run(pipeline(changes, writer()).continueOnErrors(1)))
        .isInstanceOfSatisfying(
            SyncException.class, e -> assertThat(e.report().rejected()).isEqualTo(2));
    assertThat(target.rows("#a")).isEmpty();
    assertThat(run(pipeline(changes, writer()).continueOnErrors(2)).written()).isEqualTo(3);
  }

  // W9
  @Test
  void aReplayWritesStoredRejectsButNotThoseFixedSince() {
    target.execute(
        "CREATE TABLE #p (id int PRIMARY KEY)",
        "CREATE TABLE #a (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES #p (id))");
    TableSchema a = schema("#a", Kind.INT32, "p");
    runTolerantly(changes(List.of(a.row(1, 7), a.row(2, 7), a.row(3, 7), a.row(4, 8))), writer());
    runTolerantly(changes(List.of(a.row(1, null), a.deletion(2))), writer());
    target.execute("INSERT INTO #p VALUES (7)");
    try (Pipeline later = pipeline(changes(List.of()), writer()).build()) {
      assertThat(keys(later.rejects())).containsExactlyInAnyOrder("id=3", "id=4");
      assertThat(later.replayRejects().written()).isEqualTo(1);
      assertThat(keys(later.rejects())).containsExactly("id=4");
    }
    assertThat(target.rows("#a")).containsExactly("1 null", "3 7");
  }

  /** A type of text that takes upper and lower case for the same. */
  abstract String caselessText();

  // W14
  @ParameterizedTest
  @ValueSource(ints = {1, 300})
  void keysThatTheTargetTakesForOneAreRejected(int others) {
    target.execute("CREATE TABLE #a (k " + caselessText() + " PRIMARY KEY, v int)");
    TableSchema a =
        TableSchema.named(target.name("#a"))
            .column("k", Kind.TEXT)
            .column("v", Kind.INT32)
            .identifiedBy("k");
    List<Row> rows = new ArrayList<>(List.of(a.row("ab", 1), a.row("AB", 2), a.row("ab ", 3)));
    rows.addAll(rows(1, others, i -> a.row("k" + i, 0)));
    for (int pass = 0; pass < 2; pass++) {
      SyncReport report = writer().write(rows, 2);
      assertThat(report.rejects()).extracting(reject -> reject.row().getString("k")).contains("AB");
      assertThat(target.rows("#a")).contains("ab 1").hasSize(rows.size() - report.rejects().size());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"PRIMARY KEY", ""})
  void aNamedKeyThatRepeatsIsRejected(String constraint) {
    source.execute(
        "CREATE TABLE #a (id int, v int)", "INSERT INTO #a VALUES (1, 1), (2, 2), (1, 1)");
    target.execute("CREATE TABLE #a (id int " + constraint + ", v int)");
    FullLoad load = FullLoad.of(source.table("#a").identifiedBy("id"));
    for (FullLoad each : List.of(load, load, load.replacing())) {
      assertThat(runTolerantly(each, writer().pageRows(2)).rejects())
          .singleElement()
          .matches(reject -> !reject.replayable());
      assertThat(target.rows("#a")).containsExactly("1 1", "2 2");
    }
  }

  @Test
  void aKeyThatCollidesInAReplacementKeepsItsOldRow() {
    target.execute(
        "CREATE TABLE #a (k " + caselessText() + " NOT NULL PRIMARY KEY, n int)",
        "INSERT INTO #a VALUES ('AB', 0)");
    Table both =
        source
            .database
            .query(source.name("#a"), "SELECT 'ab' AS k, 1 AS n UNION ALL SELECT 'AB', 2")
            .identifiedBy("k");
    SyncReport report = runTolerantly(FullLoad.of(both).replacing(), writer());
    assertThat(report.written() + report.rejected()).isEqualTo(2);
    assertThat(target.rows("#a")).containsExactly(report.written() == 0 ? "AB 0" : "AB 2");
  }
}
