package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Mask;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Full loads: their sources, splits, snapshot and resumption. */
abstract class LoadContract extends Contract {
  LoadContract(Engine engine) {
    super(engine);
  }

  String uuidType() {
    return "uuid";
  }

  private void assertSplitAndCopied(String columns, IntFunction<String> values) {
    both("CREATE TABLE #a (" + columns + ")");
    source.fill("#a", 60, values);
    // Inserting shows a row that two splits both bring.
    assertThat(run(load("#a"), writer().insert().pageRows(3)).written()).isEqualTo(60);
    assertCopied("#a");
  }

  @Test
  void denseIntegerKeysAreSplit() {
    assertSplitAndCopied("id int NOT NULL PRIMARY KEY", i -> "" + (i - 30));
  }

  @Test
  void keysAllOverTheRangeOfBigintAreSplit() {
    assertSplitAndCopied(
        "id bigint NOT NULL PRIMARY KEY",
        i -> "" + (i == 1 ? Long.MIN_VALUE : i == 2 ? Long.MAX_VALUE : (i - 30L) << 57));
  }

  @Test
  void textKeysAreSplit() {
    assertSplitAndCopied(
        "id varchar(20) NOT NULL PRIMARY KEY",
        i -> "'" + List.of("a-", "B", "_z", "\u00e9", "o''", "?").get(i % 6) + i + "'");
  }

  @Test
  void uuidKeysAreSplit() {
    assertSplitAndCopied(
        "id " + uuidType() + " NOT NULL PRIMARY KEY",
        i -> "'" + UUID.nameUUIDFromBytes(new byte[] {(byte) i}) + "'");
  }

  @Test
  void compositeKeysAreSplit() {
    assertSplitAndCopied(
        "a int NOT NULL, b varchar(9) NOT NULL, PRIMARY KEY (b, a)",
        i -> i / 3 + ", 'k" + i % 3 + "'");
  }

  @Test
  void viewsQueriesAndConditionsAreSources() {
    source.execute(
        "CREATE TABLE #a (id int NOT NULL PRIMARY KEY, n int)",
        "CREATE VIEW #v AS SELECT id, n FROM #a WHERE id > 38");
    source.fill("#a", 40, i -> i + ", " + i % 20);
    List.of("#a", "#v", "#q")
        .forEach(
            name ->
                target.execute("CREATE TABLE " + name + " (id int NOT NULL PRIMARY KEY, n int)"));
    run(
        FullLoad.of(
            source.table("#a").where("n = 1 OR n = 2").where("id > 1 -- a comment"),
            source.table("#v").identifiedBy("id"),
            source.database.query(
                source.name("#q"), source.name("SELECT id, n FROM #a WHERE n = 5;"))),
        writer().pageRows(2));
    assertThat(target.rows("#a")).containsExactly("2 2", "21 1", "22 2");
    assertThat(target.rows("#v")).containsExactly("39 19", "40 0");
    assertThat(target.rows("#q")).containsExactly("25 5", "5 5");
    assertThat(source.database.tables())
        .extracting(table -> table.name().toLowerCase(Locale.ROOT))
        .contains(source.name("#a"))
        .doesNotContain(source.name("#v"));
    assertThat(target.database.tables()).noneMatch(table -> table.name().startsWith("driftless_"));
  }

  /** Lets the source be written while it is being read. */
  void allowWritesDuringReads() {}

  @Test
  void allTablesComeFromOneSnapshot() {
    allowWritesDuringReads();
    both(
        "CREATE TABLE #p (id int NOT NULL PRIMARY KEY, n int)",
        "CREATE TABLE #c (id int NOT NULL PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES #p (id))");
    source.fill("#p", 100, i -> i + ", 0");
    source.fill("#c", 50, i -> i + ", " + i);
    List<String> parents = source.rows("#p");
    List<String> children = source.rows("#c");
    AtomicBoolean first = new AtomicBoolean(true);
    run(
        pipeline(load("#c", "#p"), writer().pageRows(2))
            .onProgress(
                progress -> {
                  if (first.getAndSet(false)) {
                    source.execute(
                        "UPDATE #p SET n = 1",
                        "INSERT INTO #p VALUES (500, 1)",
                        "UPDATE #c SET p = 500");
                  }
                }));
    assertThat(source.rows("#c")).isNotEqualTo(children);
    assertThat(target.rows("#p")).isEqualTo(parents);
    assertThat(target.rows("#c")).isEqualTo(children);
  }

  @Test
  void aFailedLoadResumesAndACompletedOneStartsAnew() {
    source.execute("CREATE TABLE #a (id int NOT NULL PRIMARY KEY, n int)");
    target.execute("CREATE TABLE #a (id int NOT NULL PRIMARY KEY, n int CHECK (n = 0 OR n = 2))");
    source.fill("#a", 60, i -> i + (i == 45 ? ", 1" : ", 0"));
    FullLoad load = load("#a").parallelism(1);
    assertThatThrownBy(() -> run(load, writer().pageRows(2))).isInstanceOf(SyncException.class);
    int before = target.rows("#a").size();
    assertThat(before).isBetween(1, 44);
    source.execute("UPDATE #a SET n = 0");
    SyncReport resumed = run(load, writer().pageRows(2));
    assertThat(resumed.resumed()).isTrue();
    assertThat(resumed.written()).isEqualTo(60L - before);
    assertCopied("#a");

    source.execute("UPDATE #a SET n = 2", "DELETE FROM #a WHERE id = 1");
    assertThat(run(load, writer().pageRows(2)).resumed()).isFalse();
    assertThat(target.rows("#a WHERE n = 2")).isEqualTo(source.rows("#a"));
    assertThat(target.rows("#a WHERE n = 0")).containsExactly("1 0");
  }

  @Test
  void aResumedLoadGetsPastChildrenOfNewerParents() {
    both("CREATE TABLE #p (id int NOT NULL PRIMARY KEY)");
    source.execute("CREATE TABLE #c (id int NOT NULL PRIMARY KEY, p int)");
    target.execute(
        "CREATE TABLE #c (id int PRIMARY KEY CHECK (id < 9), p int, FOREIGN KEY (p) REFERENCES #p (id))");
    source.execute("INSERT INTO #p VALUES (1)", "INSERT INTO #c VALUES (1, 1), (9, 1)");
    FullLoad load = load("#p", "#c");
    assertThatThrownBy(() -> run(load, writer())).isInstanceOf(SyncException.class);
    source.execute("DELETE FROM #c WHERE id = 9");
    source.execute("INSERT INTO #p VALUES (2)", "INSERT INTO #c VALUES (2, 2)");
    assertThatThrownBy(() -> run(load, writer()))
        .isInstanceOfSatisfying(
            SyncException.class,
            e ->
                assertThat(e.report().notices())
                    .anyMatch(notice -> notice.contains("lack parents")));
    run(load, writer());
    assertCopied("#p", "#c");
  }

  @Test
  void sourceAndTargetMayBeInOneDatabase() {
    target.execute("CREATE TABLE #a (id int NOT NULL PRIMARY KEY)");
    target.fill("#a", 60, i -> "" + i);
    FullLoad load = FullLoad.of(target.table("#a"));
    for (FullLoad each : List.of(load, load.replacing())) {
      run(
          pipeline(each, writer().createMissingTables().pageRows(3))
              .table(target.name("#a"), t -> t.renameTo(target.name("#b"))));
      assertThat(target.rows(engine.quote("#b"))).isEqualTo(target.rows("#a"));
      target.execute("DELETE FROM #a WHERE id < 9");
    }
  }

  @Test
  void aTableIsNotLoadedIntoItselfThroughAnotherPool() {
    source.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, n int)", "INSERT INTO #a VALUES (1, 1), (2, 2)");
    FullLoad some = FullLoad.of(source.table("#a").where("id = 1")).replacing();

    try (Database same =
        Database.connect(source.url(), source.plain.user(), source.plain.password())) {
      assertThatThrownBy(
              () ->
                  run(
                      pipeline(some, JdbcWriter.into(same))
                          .table(source.name("#a"), rules -> rules.mask("n", Mask.toNull()))))
          .hasMessageContaining("written into itself");
    }

    assertThat(source.rows("#a")).containsExactly("1 1", "2 2");
  }
}
