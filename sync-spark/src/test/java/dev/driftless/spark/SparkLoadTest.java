package dev.driftless.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.driftless.core.Mask;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Progress;
import dev.driftless.core.Reject;
import dev.driftless.core.Row;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.core.TableRules;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Timeouts;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkLoadTest extends Route {
  private final LoopbackSpark spark;

  SparkLoadTest(LoopbackSpark spark) {
    this.spark = spark;
  }

  @Test
  void valuesArriveExactlyFromSeveralProcessesInOneReport() {
    source.execute(
        """
        CREATE TABLE things AS SELECT i AS id, 'İß😀 ' || i AS name, i / 7.0 AS amount, i / 3.0::float8 AS weight,
          timestamp '2024-03-10 02:30:00.123456' + i * interval '1 minute' AS local,
          timestamptz '2024-11-03 04:00:00+00' + i * interval '1 minute' AS instant,
          CASE WHEN i % 2 = 0 THEN date '0001-01-01' + i END AS day, decode(md5(i::text), 'hex') AS bytes,
          ARRAY[i, NULL] AS list, jsonb_build_object('n', i) AS doc
        FROM generate_series(1, 1000) i""",
        "ALTER TABLE things ADD PRIMARY KEY (id)", "ANALYZE things");
    List<Progress> heard = new CopyOnWriteArrayList<>();
    UnaryOperator<Row> sign =
        (UnaryOperator<Row> & Serializable) row -> row.with("pid", ProcessHandle.current().pid());

    SyncReport report =
        run(
            load(spark.cluster(), writer().createMissingTables())
                .table("things", t -> t.addColumn("pid", Kind.INT64).map(sign))
                .onProgress(heard::add));

    assertThat(target.query("SELECT DISTINCT pid FROM things"))
        .hasSize(2)
        .doesNotContain(List.of(Long.toString(ProcessHandle.current().pid())));
    target.execute("ALTER TABLE things DROP pid");
    assertSame("things");
    assertThat(report.written()).isEqualTo(1000);
    assertThat(heard)
        .last()
        .extracting(Progress::table, Progress::rows)
        .containsExactly("things", 1000L);
    assertThat(target.count("driftless_state WHERE space = '.load.tasks'")).isZero();
    assertThat(spark.context.getLocalProperty("spark.job.description")).isNull();
  }

  @Test
  void anExecutorThatIsKilledInMidTaskCostsNoRowAndRepeatsNone(@TempDir Path folder)
      throws Exception {
    fill(1000);
    // Without a key, a split that came twice would show.
    target.execute("CREATE TABLE items (id int, name text CHECK (id % 100 <> 7))");
    Gate gate = new Gate(folder, 530);
    PipelineBuilder load =
        load(spark.cluster(), writer().insert())
            .table("items", t -> t.filter(gate))
            .continueOnErrors(10);
    CompletableFuture<SyncReport> run = CompletableFuture.supplyAsync(() -> run(load));

    long pid = gate.awaitTask();
    // The other task has ended, and this one has committed two splits and written into its third.
    await().atMost(Duration.ofMinutes(1)).until(() -> target.count("items WHERE id = 850") == 1);
    await().atMost(Duration.ofMinutes(1)).until(() -> target.count("items WHERE id = 300") == 1);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                target.count(
                        "pg_locks WHERE relation = 'items'::regclass AND mode = 'RowExclusiveLock'")
                    > 0);
    spark.replaceExecutor(pid);
    SyncReport report = run.get();

    source.execute("DELETE FROM items WHERE id % 100 = 7");
    assertSame("items");
    assertThat(report.written()).isEqualTo(990);
    assertThat(report.rejected()).isEqualTo(10);
    assertThat(report.rejects()).extracting(Reject::key).hasSize(10).doesNotHaveDuplicates();
    assertThat(report.resumed()).isFalse();
    assertThat(spark.allOutput()).contains("ExecutorLostFailure");
  }

  @Test
  void allTasksReadOneSnapshotHoweverLongItIsIdle(@TempDir Path folder) throws Exception {
    fill(1000);
    source.execute(
        "CREATE TABLE notes (id int PRIMARY KEY, item int)", "INSERT INTO notes VALUES (1, 1000)");
    target.execute(ITEMS, "CREATE TABLE notes (id int PRIMARY KEY, item int REFERENCES items)");
    String items = checksum(source, "items");
    Gate gate = new Gate(folder, 1);
    Timeouts brief =
        new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(10), Duration.ofSeconds(3));
    try (Database impatient =
        Database.connect(source.url(), source.user(), source.password(), brief)) {
      PipelineBuilder load =
          Pipeline.named("copy")
              .from(FullLoad.of(impatient.tables()).on(spark.cluster()))
              .to(writer())
              .table(
                  "items",
                  t -> t.filter(gate).filter((Predicate<Row> & Serializable) SparkLoadTest::slowly))
              .retry(1, Duration.ofMillis(1));
      CompletableFuture<SyncReport> run = CompletableFuture.supplyAsync(() -> run(load));

      gate.awaitTask();
      source.execute("UPDATE items SET id = -id WHERE id > 500", "UPDATE notes SET item = -item");
      gate.open();
      run.get();
    }

    assertThat(checksum(target, "items")).isEqualTo(items);
    assertThat(target.query("SELECT item FROM notes")).containsExactly(List.of("1000"));
  }

  /** Makes each task outlast the time for which the server lets a transaction be idle. */
  private static boolean slowly(Row row) {
    Gate.pause(7);
    return true;
  }

  @Test
  void allTasksShareOneErrorBudgetAndTheNextRunResumes() {
    fill(1000);
    // One bad row in a split of each task.
    target.execute(
        "CREATE TABLE items (id int PRIMARY KEY CHECK (id NOT IN (400, 500)), name text)");

    SyncException failure = failure(load(spark.cluster(), writer()).continueOnErrors(1));

    assertThat(failure).hasMessageContaining("That is bad row 2, and the limit is 1");
    assertThat(failure.report().rejects())
        .extracting(Reject::key)
        .containsExactlyInAnyOrder("id=400", "id=500");
    long delivered = target.count("items");
    assertThat(failure.report().written()).isEqualTo(delivered).isPositive();
    assertThat(target.count("items WHERE id IN (401, 501)")).isOne();

    try (Pipeline again = load(spark.cluster(), writer()).continueOnErrors(1).build()) {
      SyncReport report = again.runOnce();
      assertThat(report.resumed()).isTrue();
      assertThat(report.written()).isEqualTo(998 - delivered);
      assertThat(again.rejects())
          .extracting(Reject::key)
          .containsExactlyInAnyOrder("id=400", "id=500");
      target.execute("ALTER TABLE items DROP CONSTRAINT items_id_check");
      again.replayRejects();
    }
    assertSame("items");
  }

  @Test
  void parentsGoFirstAndRowsOfACycleWaitForTheirs() {
    String[] tables = {
      "CREATE TABLE staff (id serial PRIMARY KEY, boss int NOT NULL REFERENCES staff)",
      "CREATE TABLE badges (id int PRIMARY KEY, holder int NOT NULL REFERENCES staff)"
    };
    source.execute(tables);
    target.execute(tables);
    source.execute(
        "INSERT INTO staff SELECT i, 301 - i FROM generate_series(1, 300) i",
        "INSERT INTO badges SELECT i, 301 - i FROM generate_series(1, 300) i",
        "ANALYZE staff, badges");

    assertThat(run(load(spark.cluster(), writer())).written()).isEqualTo(600);

    assertSame("staff", "badges");
    assertThat(target.query("SELECT nextval('staff_id_seq')")).containsExactly(List.of("301"));
  }

  @Test
  void replacingShowsTheOldRowsUntilAllTasksHaveStaged(@TempDir Path folder) throws Exception {
    fill(500);
    target.execute(ITEMS, "INSERT INTO items VALUES (1, 'old'), (9999, 'gone')");
    Gate gate = new Gate(folder, 499);
    PipelineBuilder load =
        Pipeline.named("copy")
            .from(FullLoad.of(from.tables()).on(spark.cluster()).replacing())
            .to(writer())
            .table("items", t -> t.filter(gate));
    CompletableFuture<SyncReport> run = CompletableFuture.supplyAsync(() -> run(load));

    assertThat(gate.awaitTask()).isNotEqualTo(ProcessHandle.current().pid());
    assertThat(target.query("SELECT name FROM items ORDER BY id"))
        .containsExactly(List.of("old"), List.of("gone"));
    gate.open();

    assertThat(run.get())
        .extracting(SyncReport::written, SyncReport::deleted)
        .containsExactly(500L, 1L);
    assertSame("items");
  }

  @Test
  void masksGiveWhatTheyGiveOnOneMachine() {
    source.execute(
        "CREATE TABLE people AS SELECT i AS id, 'p' || i AS mail, 'x' AS pin, i AS pay, date '2000-01-01' + i AS born FROM generate_series(1, 300) i",
        "ALTER TABLE people ADD PRIMARY KEY (id)",
        "ANALYZE people");
    UnaryOperator<TableRules> masks =
        t ->
            t.mask("mail", Mask.keyedHash("0123456789abcdef".getBytes(UTF_8)))
                .mask("pin", Mask.toNull())
                .mask("pay", Mask.roundTo(50))
                .mask("born", Mask.cutTo(ChronoUnit.MONTHS));
    JdbcWriter writer = writer().createMissingTables();

    run(load(spark.cluster(), writer).table("people", masks));
    run(
        Pipeline.named("here")
            .from(FullLoad.of(from.tables()))
            .to(writer)
            .table("people", t -> masks.apply(t).renameTo("here")));

    assertThat(checksum(target, "people")).isEqualTo(checksum(target, "here"));
    assertThat(target.count("people WHERE length(mail) = 64 AND pin IS NULL AND pay % 50 = 0"))
        .isEqualTo(300);
  }

  @Test
  void closingThePipelineEndsItsTasks(@TempDir Path folder) {
    fill(1000);
    target.execute(ITEMS);
    Gate gate = new Gate(folder, 530);
    Pipeline pipeline = load(spark.cluster(), writer()).table("items", t -> t.filter(gate)).build();
    CompletableFuture<SyncException> run =
        CompletableFuture.supplyAsync(
            () -> catchThrowableOfType(SyncException.class, pipeline::runOnce));

    gate.awaitTask();
    pipeline.close();

    SyncReport report = run.join().report();
    assertThat(report.outcome()).isEqualTo(SyncReport.Outcome.STOPPED);
    into.close();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                target.count("pg_stat_activity WHERE usename = user AND pid <> pg_backend_pid()")
                    == 0);
    assertThat(target.count("items")).isEqualTo(report.written()).isLessThan(1000);
  }

  @Test
  void mariaDbIsWrittenAndIsReadOnceSeparateSnapshotsAreAllowed() {
    fill(500);
    target.execute(ITEMS);
    try (TestDatabase maria = Engine.MARIADB.newDatabase();
        Database between = connect(maria)) {
      maria.execute("CREATE TABLE items (id int PRIMARY KEY, name text, CHECK (id % 100 <> 7))");
      SyncReport in =
          run(load(spark.cluster(), JdbcWriter.into(between).pageRows(20)).continueOnErrors(5));
      FullLoad back = FullLoad.of(between.tables());

      assertThat(in.rejects()).hasSize(5);
      assertThatThrownBy(() -> back.on(spark.cluster()))
          .hasMessageContaining("MariaDB cannot share a snapshot")
          .hasMessageContaining("allowSeparateSnapshots()");
      run(
          Pipeline.named("back")
              .from(back.on(spark.cluster().allowSeparateSnapshots()))
              .to(writer()));
    }
    source.execute("DELETE FROM items WHERE id % 100 = 7");
    assertSame("items");
  }

  @Test
  void noPasswordReachesALogOrTheEventLogEvenWhenTasksFail() throws Exception {
    fill(300);
    target.execute(ITEMS);
    String url = source.url() + "?user=" + source.user() + "&password=" + source.password();
    Predicate<Row> crash =
        (Predicate<Row> & Serializable)
            row -> {
              throw new AssertionError("a crash in a task");
            };
    try (Database inUrl = Database.connect(url)) {
      FullLoad load = FullLoad.of(inUrl.tables()).on(spark.cluster());
      run(Pipeline.named("secretive").from(load).to(writer()));
      assertThat(
              failure(
                  Pipeline.named("crash")
                      .from(load)
                      .to(writer())
                      .table("items", t -> t.filter(crash))))
          .hasMessageContaining("Spark gave up")
          .hasMessageContaining("a crash in a task");

      source.executeAsAdmin("ALTER ROLE " + source.user() + " PASSWORD 'another'");
      assertThat(
              failure(
                  Pipeline.named("locked").from(load).to(writer()).retry(1, Duration.ofMillis(1))))
          .hasMessageContaining("In a task: Cannot connect");
    }

    String output = spark.allOutput();
    assertThat(output.contains("\"spark.job.description\":\"Pipeline secretive\"")).isTrue();
    assertThat(output.contains("[Executor task launch worker")).isTrue();
    assertThat(output.contains(source.password()) || output.contains(target.password())).isFalse();
  }
}
