package dev.driftless.cdc.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Backlog;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.StateStore;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Installing, controlling, interrupting and removing a queue. */
abstract class LifecycleContract extends Contract {
  LifecycleContract(Setup setup) {
    super(setup);
  }

  @Test
  void disablingLeavesNothingAndEnablingCatchesUp() {
    createTable();
    List<String> before = source.query(setup.objects());
    try (Pipeline pipeline = pipeline("#t").build()) {
      pipeline.runOnce();
      pipeline.disable();
      assertThat(source.query(setup.objects())).isEqualTo(before);
      source.execute("DELETE FROM #t WHERE id = 1", "UPDATE #t SET v = 0");
      pipeline.enable();
      pipeline.runOnce();
    }
    assertCopied("#t");
    source.execute("INSERT INTO #t VALUES (4, 4)");
    drain("#t");
  }

  @Test
  void printedScriptsInstallAndRemoveEverything() {
    createTable();
    List<String> before = source.query(setup.objects());
    source.plain.executeAsAdmin(queue("#t").installSql(name()).statements().toArray(String[]::new));
    drain("#t");
    source.execute("DELETE FROM #t WHERE id = 1");
    drain("#t");
    source.plain.executeAsAdmin(
        queue("#t").uninstallSql(name()).statements().toArray(String[]::new));
    assertThat(source.query(setup.objects())).isEqualTo(before);
  }

  @Test
  void aPausedPipelineShowsItsBacklogAndLosesNothing() {
    createTable();
    try (Pipeline pipeline = pipeline("#t").build()) {
      pipeline.runOnce();
      pipeline.pause();
      source.execute("UPDATE #t SET v = 0 WHERE id < 3");
      assertThat(pipeline.runOnce().written()).isZero();
      assertThat(pipeline.status().backlog().orElseThrow().changes()).isEqualTo(2);
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(pipeline.status().backlog().orElseThrow().lag().orElseThrow())
                      .isBetween(Duration.ofMillis(1), Duration.ofMinutes(10)));
      pipeline.resume();
      assertThat(pipeline.runOnce().written()).isEqualTo(2);
      Backlog after = pipeline.status().backlog().orElseThrow();
      assertThat(after.changes()).isZero();
      assertThat(after.lag()).contains(Duration.ZERO);
    }
  }

  @Test
  void resendingRestoresRowsAndKeepsQueuedDeletes() {
    createTable();
    sync("#t");
    target.execute("DELETE FROM #t WHERE id = 1", "UPDATE #t SET v = 0");
    source.execute("DELETE FROM #t WHERE id = 3");
    try (Pipeline pipeline = pipeline("#t").build()) {
      pipeline.resend();
    }
    drain("#t");
  }

  @Test
  void aTableIsAddedReloadedAndRemovedAlone() {
    createTable();
    both("CREATE TABLE #c (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES #t (id))");
    sync("#t");
    List<String> before = source.query(setup.objects());
    source.execute("INSERT INTO #t VALUES (4, 4)", "INSERT INTO #c VALUES (1, 4)");
    assertThat(sync("#t", "#c").written()).isEqualTo(2);
    target.execute("DELETE FROM #c");
    try (Pipeline pipeline = pipeline("#t", "#c").build()) {
      pipeline.reload(source.name("#c"));
    }
    assertThat(drain("#t", "#c").written()).isEqualTo(1);
    assertThat(sync("#t").written()).isZero();
    assertThat(source.query(setup.objects())).isEqualTo(before);
    source.execute("INSERT INTO #c VALUES (2, 1)");
    sync("#t", "#c");
  }

  @Test
  void aParentIsAddedOrSentAgainWhileItsChildWaitsForIt() {
    createTable();
    both("CREATE TABLE #c (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES #t (id))");
    sync("#c");
    source.execute("INSERT INTO #c VALUES (1, 1)");
    sync("#t", "#c");
    target.execute("DELETE FROM #t WHERE id = 2");
    source.execute("INSERT INTO #c VALUES (2, 2)", "DELETE FROM #t WHERE id = 3");
    try (Pipeline pipeline = pipeline("#t", "#c").build()) {
      pipeline.resend();
    }
    drain("#t", "#c");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFirstLoadThatStartsOverRemovesWhatWasDeletedMeanwhile(boolean disabled) {
    createTable();
    both("CREATE TABLE #c (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES #t (id))");
    source.execute("INSERT INTO #c VALUES (1, 1)");
    target.execute(
        "DROP TABLE #c",
        "CREATE TABLE #c (id int PRIMARY KEY, t int CHECK (t > 1), FOREIGN KEY (t) REFERENCES #t (id))");
    assertThatThrownBy(() -> sync("#t", "#c")).isInstanceOf(SyncException.class);
    assertCopied("#t");
    try (Pipeline pipeline = pipeline("#t", "#c").build()) {
      if (disabled) {
        pipeline.disable();
        pipeline.enable();
      } else {
        pipeline.resend();
      }
    }
    source.execute("UPDATE #c SET t = 2", "DELETE FROM #t WHERE id = 1");
    sync("#t", "#c");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pipelinesThatShareATargetByFiltersKeepEachOthersRows(boolean inSql) {
    createTable();
    List<PipelineBuilder> pipelines =
        Stream.of(0, 1)
            .map(
                rest ->
                    Pipeline.named(name() + rest)
                        .from(
                            inSql
                                ? TriggerQueue.of(source.table("#t").where("v % 2 = " + rest))
                                : queue("#t"))
                        .to(writer())
                        .table(
                            source.name("#t"),
                            rules ->
                                inSql
                                    ? rules
                                    : rules.filter(row -> row.field(1).asLong() % 2 == rest)))
            .toList();
    pipelines.forEach(Contract::run);
    source.execute(
        "INSERT INTO #t VALUES (4, 4), (5, 5)",
        "UPDATE #t SET v = 8 WHERE id = 1",
        "DELETE FROM #t WHERE id = 2");
    pipelines.forEach(Contract::run);
    assertCopied("#t");
  }

  @Test
  void aTableThatLostItsKeyCanStillBeDisabled() {
    both("CREATE TABLE #t (id int NOT NULL, v int)");
    List<String> before = source.query(setup.objects());
    both("CREATE UNIQUE INDEX #u ON #t (id)");
    try (Pipeline pipeline =
        pipeline(TriggerQueue.of(source.table("#t").identifiedBy("id")), writer()).build()) {
      pipeline.runOnce();
      source.execute(
          "DROP INDEX #u" + (setup == Setup.MARIADB || setup == Setup.MYSQL ? " ON #t" : ""));
      pipeline.disable();
    }
    assertThat(source.query(setup.objects())).isEqualTo(before);
  }

  @Test
  void twoPipelinesFollowOneTableAtTheirOwnPace() {
    createTable();
    target.execute("CREATE TABLE #slow (id int PRIMARY KEY, v int)");
    PipelineBuilder slow =
        Pipeline.named(name() + " slow")
            .from(queue("#t"))
            .to(writer())
            .table(source.name("#t"), rules -> rules.renameTo(source.name("#slow")));
    run(slow);
    sync("#t");
    source.execute("DELETE FROM #t WHERE id = 1");
    drain("#t");
    source.execute("INSERT INTO #t VALUES (4, 4)");
    try (Pipeline fast = pipeline("#t").build()) {
      fast.disable();
    }
    assertThat(run(slow).notices()).isEmpty();
    assertThat(target.rows("#slow")).isEqualTo(source.rows("#t"));
  }

  @Test
  void anInterruptedFirstLoadResumesWhileTheSourceChanges() {
    both("CREATE TABLE #t (id int PRIMARY KEY, v int UNIQUE)");
    source.fill("#t", 60, i -> i + ", " + i);
    AtomicBoolean broken = new AtomicBoolean(true);
    PipelineBuilder failing =
        pipeline(queue("#t"), writer().pageRows(5))
            .table(
                source.name("#t"),
                rules ->
                    rules.filter(
                        row -> {
                          if (row.field(0).asLong() == 40 && broken.get()) {
                            throw new IllegalStateException("The host fails");
                          }
                          return true;
                        }));
    assertThatThrownBy(() -> run(failing)).isInstanceOf(SyncException.class);
    assertThat(target.rows("#t")).hasSizeLessThan(60);
    source.execute(
        "DELETE FROM #t WHERE id IN (1, 59)",
        "UPDATE #t SET v = -v WHERE id IN (2, 58)",
        "UPDATE #t SET v = 2 WHERE id = 57",
        "INSERT INTO #t VALUES (0, 0), (61, 1)");
    broken.set(false);
    run(failing);
    assertCopied("#t");
  }

  @Test
  void aTargetThatFailsARunSkipsNothing() {
    createTable();
    sync("#t");
    source.execute("DELETE FROM #t WHERE id = 1", "INSERT INTO #t VALUES (4, 4)");
    target.execute("ALTER TABLE #t RENAME TO #away");
    assertThatThrownBy(() -> run(pipeline("#t"))).isInstanceOf(SyncException.class);
    target.execute("ALTER TABLE #away RENAME TO #t");
    drain("#t");
  }

  @Test
  void aCrashBeforeTheAcknowledgementDeliversNothingTwice() {
    createTable();
    sync("#t");
    source.execute("INSERT INTO #t VALUES (4, 4)");
    Database failing =
        Database.of(FailingCommits.of(source.pool, () -> target.rows("#t").size() == 4));
    assertThatThrownBy(
            () -> run(pipeline(TriggerQueue.of(failing.table(source.name("#t"))), writer())))
        .isInstanceOf(SyncException.class);
    assertCopied("#t");
    assertThat(source.rows(parts("TABLE", "#t").get(0))).hasSize(1);
    source.execute("INSERT INTO #t VALUES (5, 5)");
    assertThat(drain("#t").written()).isEqualTo(1);
  }

  @Test
  void aStartedPipelineFollowsAndNoticesANewColumn() {
    createTable();
    target.execute("ALTER TABLE #t ADD COLUMN extra int");
    try (Pipeline pipeline = pipeline("#t").build()) {
      pipeline.start();
      await().atMost(PATIENCE).until(() -> target.rows("#t").size() == 3);
      source.execute("DELETE FROM #t WHERE id = 1");
      await().atMost(PATIENCE).until(() -> target.rows("#t").size() == 2);
      source.execute("ALTER TABLE #t ADD COLUMN extra int DEFAULT 5");
      awaitCopied("#t");
      source.execute("INSERT INTO #t VALUES (4, 4, 4)");
      awaitCopied("#t");
    }
  }

  @Test
  void sourceAndTargetMayShareADatabase() {
    createTable();
    source.execute("CREATE TABLE #copy (id int PRIMARY KEY, v int)");
    PipelineBuilder inPlace =
        pipeline(queue("#t"), JdbcWriter.into(source.database).pageRows(1))
            .table(source.name("#t"), rules -> rules.renameTo(source.name("#copy")));
    run(inPlace);
    source.execute("DELETE FROM #t WHERE id = 1", "UPDATE #t SET v = 0");
    run(inPlace);
    assertThat(source.rows("#copy")).containsExactly("2 0", "3 0");
  }

  @Test
  void aLambdaGetsEachChangeOnceAcrossRestarts(@TempDir Path folder) {
    createTable();
    List<String> seen = new CopyOnWriteArrayList<>();
    Runnable restart =
        () ->
            run(
                Pipeline.named(name())
                    .from(queue("#t"))
                    .toRows(row -> seen.add((row.isDeletion() ? "-" : "+") + row.get(0)))
                    .state(StateStore.directory(folder)));
    restart.run();
    source.execute("UPDATE #t SET id = 4 WHERE id = 1");
    restart.run();
    restart.run();
    assertThat(seen).containsExactly("+1", "+2", "+3", "-1", "+4");
  }

  @Test
  void aTableWithoutAKeyIsRefusedBeforeAnythingIsMade() {
    both("CREATE TABLE #t (v int)");
    List<String> before = source.query(setup.objects());
    assertThatThrownBy(() -> sync("#t")).hasMessageContaining("identifiedBy");
    assertThat(source.query(setup.objects())).isEqualTo(before);
  }

  @Test
  void enablingWaitsForATransactionThatWroteBeforeTheTriggers() throws Exception {
    createTable();
    PipelineBuilder builder = pipeline("#t");
    CompletableFuture<SyncReport> first;
    try (Connection open = source.begin("INSERT INTO #t VALUES (4, 4)")) {
      first = CompletableFuture.supplyAsync(() -> run(builder), task -> new Thread(task).start());
      // A run that does not wait has time to pass the row by. One that waits is right however long
      // this takes.
      await().during(Duration.ofMillis(1300)).atMost(PATIENCE).until(() -> !first.isDone());
      open.commit();
    }
    first.get();
    drain("#t");
  }

  @Test
  void enablingUnderBusyWritersLosesNothing() throws Exception {
    createTable();
    AtomicBoolean stop = new AtomicBoolean();
    AtomicInteger id = new AtomicInteger(10);
    CompletableFuture<Void> writing =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                source.execute(
                    "INSERT INTO #t VALUES (" + id.incrementAndGet() + ", 0)",
                    "DELETE FROM #t WHERE id = " + (id.get() - 5));
                LockSupport.parkNanos(1_000_000);
              }
            },
            task -> new Thread(task).start());
    try {
      run(pipeline("#t"));
    } finally {
      stop.set(true);
    }
    writing.get();
    drain("#t");
  }

  @Test
  void aTargetTableThatWasDroppedGetsAllItsRowsAgain() {
    source.execute("CREATE TABLE #t (id int PRIMARY KEY)", "INSERT INTO #t VALUES (1)");
    PipelineBuilder creating = pipeline(queue("#t"), writer().createMissingTables());
    assertThat(run(creating).notices()).noneMatch(notice -> notice.contains("no longer had"));
    target.execute("DROP TABLE #t");
    source.execute("INSERT INTO #t VALUES (2)");

    assertThat(run(creating).notices()).anyMatch(notice -> notice.contains("no longer had"));

    assertCopied("#t");
    assertThat(run(creating).written()).isZero();
  }

  @Test
  void aTableIsNotFollowedIntoItself() {
    createTable();

    assertThatThrownBy(() -> run(pipeline(queue("#t"), JdbcWriter.into(source.database))))
        .hasMessageContaining("written into itself");
  }

  @Test
  void anotherSourceUnderTheSameNameIsRefusedUntilThatIsMeant() {
    createTable();
    sync("#t");
    try (Site other = new Site(setup)) {
      other.execute(
          source.name("CREATE TABLE #t (id int PRIMARY KEY, v int)"),
          source.name("INSERT INTO #t VALUES (9, 9)"));
      TriggerQueue queue = TriggerQueue.of(other.table(source.name("#t")));
      try (Pipeline namesake = pipeline(queue, writer()).build()) {
        assertThatThrownBy(namesake::runOnce).hasMessageContaining("made from another source");
        drain("#t");

        namesake.disable();
        namesake.enable();
        namesake.runOnce();
      }
    }
    assertThat(target.rows("#t")).contains("9 9");
  }
}
