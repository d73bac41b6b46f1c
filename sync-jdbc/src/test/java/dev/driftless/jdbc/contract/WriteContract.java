package dev.driftless.jdbc.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Row;
import dev.driftless.core.SyncReport;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The write modes. Pages of 3 rows go by plain statements, and those of 300 by the bulk path. */
abstract class WriteContract extends Contract {
  WriteContract(Engine engine) {
    super(engine);
  }

  private TableSchema items(int count) {
    target.execute("CREATE TABLE #a (id int PRIMARY KEY, v varchar(9))");
    target.fill("#a", count, i -> i + ", 'old'");
    return schema("#a", Kind.TEXT, "v");
  }

  private List<String> census() {
    return target.query("SELECT v, count(*), min(id) FROM #a GROUP BY v ORDER BY v");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 300})
  void upsertUpdatesInsertsAndDeletes(int n) {
    TableSchema a = items(2 * n);
    List<Row> rows = new ArrayList<>(rows(n + 1, 3 * n, i -> a.row(i, "new")));
    rows.addAll(rows(-1, n - 1, a::deletion));
    SyncReport report = writer().write(rows);
    assertThat(census()).containsExactly("new " + 2 * n + " " + (n + 1), "old 1 " + n);
    assertThat(report.written()).isEqualTo(2L * n);
    assertThat(report.deleted()).isEqualTo(n - 1L);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 300})
  void insertRejectsKeysThatArePresent(int n) {
    TableSchema a = items(2);
    SyncReport report = writer().insert().write(rows(1, n, i -> a.row(i, "new")), 2);
    assertThat(keys(report.rejects())).containsExactly("id=1", "id=2");
    assertThat(census()).containsExactly("new " + (n - 2) + " 3", "old 2 1");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 300})
  void insertIfAbsentKeepsTheFirstRowOfAKey(int n) {
    TableSchema a = items(n);
    List<Row> rows = new ArrayList<>(rows(1, 2 * n, i -> a.row(i, "new")));
    rows.add(a.row(2 * n, "again"));
    assertThat(writer().insertIfAbsent().write(rows).written()).isEqualTo(n);
    assertThat(census()).containsExactly("new " + n + " " + (n + 1), "old " + n + " 1");
  }

  @ParameterizedTest
  @CsvSource({"3, boolean", "300, int", "300, timestamp NULL"})
  void softDeleteMarksRowsUntilTheyAreWrittenAgain(int n, String type) {
    TableSchema a = items(n);
    target.execute("ALTER TABLE #a ADD gone " + type);
    JdbcWriter writer = writer().softDelete("gone");
    assertThat(writer.write(rows(2, n + 1, a::deletion)).deleted()).isEqualTo(n - 1L);
    writer.write(List.of(a.row(2, "back")));
    assertThat(target.rows("#a")).hasSize(n);
    assertThat(
            target.query(
                "SELECT id, v FROM #a WHERE gone IS NULL OR gone = (SELECT gone FROM #a WHERE id = 2) ORDER BY id"))
        .containsExactly("1 old", "2 back");
  }

  // W5
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100})
  void theLastChangeOfAKeyWins(int pageRows) {
    TableSchema a = items(1);
    writer()
        .pageRows(pageRows)
        .write(List.of(a.row(1, "a"), a.deletion(1), a.row(1, "b"), a.row(2, "c"), a.deletion(2)));
    assertThat(target.rows("#a")).containsExactly("1 b");
    writer()
        .insert()
        .pageRows(pageRows)
        .write(List.of(a.deletion(1), a.row(1, "d"), a.row(2, "c"), a.deletion(2)));
    assertThat(target.rows("#a")).containsExactly("1 d");
  }

  // W12
  @Test
  void awkwardNamesAreLoadedUpdatedAndDeleted() {
    String order = engine.quote("Order");
    String key =
        Stream.of("group", "lineNo", "a\"b` c?", "n".repeat(63))
            .map(engine::quote)
            .collect(joining(", "));
    both(
        "CREATE TABLE "
            + order
            + " ("
            + key.replace(", ", " int, ")
            + " int, PRIMARY KEY ("
            + key
            + "))",
        "CREATE TABLE " + engine.quote("a_%") + " (id int PRIMARY KEY)",
        "CREATE TABLE " + engine.quote("ab%") + " (other int PRIMARY KEY)");
    source.fill(order, 300, i -> "1, 2, 3, " + i);
    source.fill(engine.quote("a_%"), 2, i -> "" + i);
    run(load("Order", "a_%"), writer().pageRows(20));
    run(load("Order", "a_%"), writer());
    assertCopied(order, engine.quote("a_%"));
    source.execute("DELETE FROM " + order + " WHERE " + engine.quote("n".repeat(63)) + " > 5");
    run(load("Order").replacing(), writer());
    assertCopied(order);
  }

  @Test
  void missingTablesAndColumnsAreCreatedOnlyWhenAsked() {
    source.execute("CREATE TABLE #a (id int PRIMARY KEY)", "INSERT INTO #a VALUES (1)");
    assertThatThrownBy(() -> run(load("#a"), writer()))
        .hasMessageContaining("createMissingTables()");
    run(load("#a"), writer().createMissingTables());
    source.execute("ALTER TABLE #a ADD extra int NOT NULL DEFAULT 7");
    assertThatThrownBy(() -> run(load("#a"), writer()))
        .hasMessageMatching("(?i).*Column extra.*exclude.*");
    run(pipeline(load("#a"), writer()).table(source.name("#a"), t -> t.exclude("extra")));
    assertThat(target.rows("#a")).containsExactly("1");
    run(load("#a"), writer().createMissingTables());
    assertThat(target.rows("#a")).containsExactly("1 7");
    assertThatThrownBy(() -> target.execute("INSERT INTO #a VALUES (1, 8)"))
        .hasCauseInstanceOf(SQLException.class);
  }

  @Test
  void namesMatchIgnoringCase() {
    target.execute(
        "CREATE TABLE " + engine.quote("Items") + " (" + engine.quote("Id") + " int PRIMARY KEY)");
    writer().write(List.of(schema("ITEMS", Kind.TEXT).row(1)));
    assertThat(target.rows(engine.quote("Items"))).containsExactly("1");
    assertThat(target.table("iTEMS").name()).isEqualTo("Items");
    assertThatThrownBy(() -> target.table("absent"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("absent");
  }

  /** The definition of an integer primary key that the database numbers itself. */
  String identity() {
    return "int GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
  }

  /** The definition of a column that is twice {@code n}. */
  String doubled() {
    return "int GENERATED ALWAYS AS (n * 2) STORED";
  }

  // W10, W11
  @ParameterizedTest
  @ValueSource(ints = {3, 300})
  void idsAreKeptAndGeneratedColumnsLeftToTheTarget(int n) {
    source.execute("CREATE TABLE #a (id int PRIMARY KEY, n int, twice int)");
    target.execute("CREATE TABLE #a (id " + identity() + ", n int, twice " + doubled() + ")");
    source.fill("#a", n, i -> 2 * (i - 1) + ", 1, 2");
    run(load("#a"), writer());
    source.execute("UPDATE #a SET n = 2, twice = 4");
    run(load("#a"), writer());
    assertCopied("#a");
    target.execute("INSERT INTO #a (n) VALUES (8)");
    int first = Integer.parseInt(target.query("SELECT id FROM #a WHERE n = 8").get(0));
    assertThat(first).isGreaterThan(2 * (n - 1));

    target.execute("DELETE FROM #a WHERE n = 8");
    run(load("#a"), writer());
    target.execute("INSERT INTO #a (n) VALUES (9)");
    assertThat(Integer.parseInt(target.query("SELECT id FROM #a WHERE n = 9").get(0)))
        .isGreaterThan(first);
  }

  /**
   * Statements that make a trigger {@code #audit}, which notes each id inserted into #a in #log.
   */
  List<String> auditTrigger() {
    return List.of(
        "CREATE TRIGGER #audit AFTER INSERT ON #a FOR EACH ROW BEGIN INSERT INTO #log VALUES (NEW.id); END");
  }

  @Test
  void targetTriggersFireOnceForEachRowAndAreNamed() {
    TableSchema a = items(1);
    target.execute("CREATE TABLE #log (id int)");
    auditTrigger().forEach(target::execute);
    SyncReport report = writer().insert().write(rows(-300, 1, i -> a.row(i, "new")), 1);
    assertThat(report.targetTriggers())
        .singleElement()
        .asString()
        .containsIgnoringCase(target.name("#audit"));
    assertThat(target.rows("#log")).hasSize(301).doesNotHaveDuplicates();
  }

  @Test
  void aRowThatReturnsWhileItsDeletionWaitsIsKept() {
    target.execute(
        "CREATE TABLE #p (id int PRIMARY KEY, n int)",
        "CREATE TABLE #c (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES #p (id))",
        "INSERT INTO #p VALUES (1, 1)",
        "INSERT INTO #c VALUES (10, 1)");
    TableSchema p = schema("#p", Kind.INT32, "n");
    writer()
        .insertIfAbsent()
        .write(List.of(p.deletion(1), p.row(1, 2), schema("#c", Kind.INT32, "p").deletion(10)));
    assertThat(target.rows("#p")).containsExactly("1 2");
    assertThat(target.rows("#c")).isEmpty();
  }

  @Test
  void softDeleteIsRefusedWhereAReturningRowWouldStayMarked() {
    assertThatThrownBy(() -> writer().softDelete("gone").insertIfAbsent())
        .hasMessageContaining("needs upsert()");
  }

  @Test
  void aMappedValueIsCheckedThoughTheColumnsAreAlike() {
    both("CREATE TABLE #a (id int PRIMARY KEY, v varchar(3))");
    source.fill("#a", 30, i -> i + ", 'ab'");
    SyncReport report =
        run(
            pipeline(load("#a"), writer())
                .continueOnErrors(30)
                .table(source.name("#a"), t -> t.map(row -> row.with("v", "ab    "))));
    assertThat(target.rows("#a"))
        .hasSize(30 - (int) report.rejected())
        .allMatch(row -> row.endsWith(" ab    "));
  }

  @Test
  void aFailedLoadThatOnlyInsertsRepeatsNoRow() {
    both("CREATE TABLE #log (n int)");
    source.execute(
        "CREATE TABLE #e (id int NOT NULL PRIMARY KEY, up int)", "INSERT INTO #log VALUES (1)");
    target.execute(
        "CREATE TABLE #e (id int NOT NULL PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES #e (id))");
    source.fill("#e", 30, i -> i + ", " + (i == 2 ? 99 : 30));
    JdbcWriter inserts = writer().insert().pageRows(2);
    assertThatThrownBy(() -> run(load("#log", "#e"), inserts)).hasMessageContaining("Rejected");
    source.execute("UPDATE #e SET up = 1 WHERE id = 2");
    run(load("#log", "#e"), inserts);
    assertCopied("#log", "#e");
  }
}
