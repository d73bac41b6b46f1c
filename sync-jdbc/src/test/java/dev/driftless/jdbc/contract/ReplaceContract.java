package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.testkit.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that also remove the target's other rows. A page of 3 rows makes them staged. */
abstract class ReplaceContract extends Contract {
  ReplaceContract(Engine engine) {
    super(engine);
  }

  private void oldAndNewRows() {
    source.execute("CREATE TABLE #a (id int NOT NULL PRIMARY KEY, n int)");
    target.execute("CREATE TABLE #a (id int NOT NULL PRIMARY KEY, n int CHECK (n < 9))");
    source.fill("#a", 40, i -> i + ", 1");
    target.fill("#a", 40, i -> (i + 10) + ", 0");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 1000})
  void readersSeeTheOldRowsUntilAllNewOnesAreThere(int pageRows) {
    oldAndNewRows();
    List<String> old = target.rows("#a");
    List<List<String>> seen = new ArrayList<>();
    SyncReport report =
        run(
            pipeline(load("#a").replacing(), writer().pageRows(pageRows))
                .onProgress(progress -> seen.add(target.rows("#a"))));
    assertThat(seen).containsOnly(old);
    assertThat(List.of(report.written(), report.deleted())).containsExactly(40L, 10L);
    assertCopied("#a");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 1000})
  void aFailureLeavesAllOldRowsAndARejectedKeyItsOwn(int pageRows) {
    oldAndNewRows();
    List<String> old = target.rows("#a");
    source.execute("UPDATE #a SET n = 9 WHERE id = 35");
    assertThatThrownBy(() -> run(load("#a").replacing(), writer().pageRows(pageRows)))
        .isInstanceOf(SyncException.class);
    assertThat(target.rows("#a")).isEqualTo(old);
    source.execute("UPDATE #a SET n = 2 WHERE id = 1");
    assertThat(keys(runTolerantly(load("#a").replacing(), writer().pageRows(pageRows)).rejects()))
        .containsExactly("id=35");
    assertThat(target.rows("#a")).hasSize(40).contains("35 0", "1 2");
  }

  @Test
  void anEmptySourceIsRefusedUnlessItIsMeant() {
    oldAndNewRows();
    source.execute("DELETE FROM #a");
    assertThatThrownBy(() -> run(load("#a").replacing(), writer()))
        .hasMessageContaining("evenIfEmpty()");
    assertThat(target.rows("#a")).hasSize(40);
    run(load("#a").replacing().evenIfEmpty(), writer());
    assertThat(target.rows("#a")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"CASCADE", "SET NULL", "NO ACTION"})
  void nothingCascadesOutsideTheLoad(String action) {
    oldAndNewRows();
    target.execute(
        "CREATE TABLE #c (a int, FOREIGN KEY (a) REFERENCES #a (id) ON DELETE " + action + ")",
        "INSERT INTO #c VALUES (20), (45)");
    assertThat(keys(runTolerantly(load("#a").replacing(), writer()).rejects()))
        .containsExactly("id=45");
    assertThat(target.rows("#c")).containsExactly("20", "45");
    assertThat(target.rows("#a")).hasSize(41);
  }

  @Test
  void cascadingKeysWithinTheLoadDoNotHinderIt() {
    both(
        "CREATE TABLE #p (id int NOT NULL PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES #p (id) ON DELETE CASCADE)",
        "CREATE TABLE #c (id int NOT NULL PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES #p (id) ON DELETE CASCADE)");
    target.execute(
        "INSERT INTO #p VALUES (1, NULL)",
        "INSERT INTO #p VALUES (2, 1)",
        "INSERT INTO #p VALUES (3, 3)",
        "INSERT INTO #c VALUES (1, 1), (2, 2)");
    source.execute("INSERT INTO #p VALUES (4, NULL)", "INSERT INTO #c VALUES (1, 4)");
    run(load("#p", "#c").replacing(), writer());
    assertCopied("#p", "#c");
  }

  // W13
  @Test
  void aTableWithoutAKeyCanOnlyBeReplaced() {
    both("CREATE TABLE #a (n int)", "INSERT INTO #a VALUES (1)");
    source.execute("INSERT INTO #a VALUES (1), (1)");
    assertThatThrownBy(() -> run(load("#a"), writer())).hasMessageContaining("identifiedBy");
    run(load("#a").replacing(), writer());
    assertThat(target.rows("#a")).containsExactly("1", "1", "1");
  }

  @Test
  void aTableWithoutAKeyIsReplacedTogetherWithItsParent() {
    both(
        "CREATE TABLE #p (id int NOT NULL PRIMARY KEY)",
        "CREATE TABLE #c (p int, FOREIGN KEY (p) REFERENCES #p (id) ON DELETE CASCADE)");
    target.execute("INSERT INTO #p VALUES (1)", "INSERT INTO #c VALUES (1)");
    source.execute("INSERT INTO #p VALUES (2)", "INSERT INTO #c VALUES (2), (2)");
    run(load("#c", "#p").replacing(), writer());
    assertCopied("#p", "#c");
  }

  @Test
  void softDeleteMarksWhatIsLeftOver() {
    oldAndNewRows();
    target.execute("ALTER TABLE #a ADD gone int");
    assertThat(run(load("#a").replacing(), writer().softDelete("gone")).deleted()).isEqualTo(10);
    assertThat(run(load("#a").replacing(), writer().softDelete("gone")).deleted()).isZero();
    assertThat(target.query("SELECT gone, count(*) FROM #a GROUP BY gone"))
        .containsExactlyInAnyOrder("0 40", "1 10");
  }

  @Test
  void anOldRowWithoutAKeyIsReported() {
    both("CREATE TABLE #a (code int, n int)", "INSERT INTO #a VALUES (1, 1)");
    target.execute("INSERT INTO #a VALUES (NULL, 2)");
    assertThatThrownBy(
            () -> run(FullLoad.of(source.table("#a").identifiedBy("code")).replacing(), writer()))
        .hasMessageContaining("NULL in its key");
  }

  @Test
  void aStagedReplacementResumes() {
    oldAndNewRows();
    List<String> old = target.rows("#a");
    AtomicBoolean failing = new AtomicBoolean(true);
    AtomicInteger read = new AtomicInteger();
    Supplier<PipelineBuilder> replace =
        () ->
            pipeline(load("#a").replacing().parallelism(1), writer().pageRows(2))
                .table(
                    source.name("#a"),
                    t ->
                        t.filter(
                            row -> {
                              if (failing.get() && row.getInt("id") == 35) {
                                throw new IllegalStateException();
                              }
                              return read.incrementAndGet() > 0;
                            }));
    assertThatThrownBy(() -> run(replace.get())).isInstanceOf(SyncException.class);
    assertThat(target.rows("#a")).isEqualTo(old);
    failing.set(false);
    read.set(0);
    assertThat(run(replace.get()).resumed()).isTrue();
    assertThat(read.get()).isLessThan(20);
    assertCopied("#a");
  }
}
