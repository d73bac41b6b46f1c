package dev.driftless.hashing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Mask;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.StateStore;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines that compare their source with their destination. */
abstract class VerifyContract extends Contract {
  VerifyContract(Engine engine) {
    super(engine);
  }

  private FullLoad load() {
    return FullLoad.of(source.table("#a"));
  }

  private void create() {
    both("CREATE TABLE #a (id int PRIMARY KEY, v varchar(80))");
    source.execute("INSERT INTO #a VALUES (1, 'a'), (2, 'b'), (3, 'c')");
  }

  private static List<String> differences(PipelineBuilder pipeline) {
    return call(pipeline, Pipeline::verify).differences().stream()
        .map(one -> (one.type() + " " + one.key() + " " + one.columns()).toLowerCase(Locale.ROOT))
        .sorted()
        .toList();
  }

  private static void assertResyncs(PipelineBuilder pipeline, long written, long deleted) {
    SyncReport report = call(pipeline, Pipeline::resync);
    assertThat(List.of(report.written(), report.deleted())).containsExactly(written, deleted);
    assertThat(call(pipeline, Pipeline::verify).isInSync()).isTrue();
  }

  @Test
  void aResyncSendsOnlyWhatVerifyFinds() {
    create();
    target.execute("INSERT INTO #a VALUES (1, 'a'), (2, 'B'), (4, 'd')");

    assertThat(differences(pipeline(load())))
        .containsExactly("changed id=2 [v]", "extra id=4 []", "missing id=3 []");
    assertThat(differences(pipeline(load()).keepDeleted())).hasSize(2);
    assertResyncs(pipeline(load()), 2, 1);

    assertCopied();
  }

  @Test
  void aMaskedFilteredAndRenamedTableVerifies() {
    create();
    PipelineBuilder shaped =
        pipeline("#pipeline", load())
            .to(JdbcWriter.into(target.database).createMissingTables())
            .table(
                source.name("#a"),
                rules ->
                    rules
                        .filter(row -> row.getInt("id") > 1)
                        .mask("v", Mask.keyedHash(new byte[32]))
                        .renameColumn("v", "hidden")
                        .renameTo(target.name("#b")));

    assertThat(differences(shaped)).containsExactly("missing id=2 []", "missing id=3 []");
    assertThatThrownBy(() -> target.table("#b")).hasMessageContaining("No table");
    assertResyncs(shaped, 2, 0);

    source.execute("UPDATE #a SET v = 'x'  WHERE id < 3");
    assertThat(differences(shaped)).containsExactly("changed id=2 [hidden]");
  }

  @Test
  void softDeletedRowsCountAsGone() {
    source.execute("CREATE TABLE #a (id int PRIMARY KEY)", "INSERT INTO #a VALUES (1)");
    target.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, gone int)",
        "INSERT INTO #a VALUES (1, 1), (2, 1), (3, 0)");

    assertResyncs(
        pipeline("#pipeline", load()).to(JdbcWriter.into(target.database).softDelete("gone")),
        1,
        1);

    assertThat(target.rows("#a")).containsExactly("1 0", "2 1", "3 1");
  }

  @Test
  void aResyncRetiresRejectsThatAReplayWouldBringBack() {
    source.execute("CREATE TABLE #a (id int PRIMARY KEY, v int)", "INSERT INTO #a VALUES (1, -1)");
    target.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, v int CHECK (v > 0))",
        "INSERT INTO #a VALUES (1, 1)");
    run(pipeline(load()).continueOnErrors(1));
    source.execute("UPDATE #a SET v = 1");

    assertResyncs(pipeline(load()), 0, 0);

    assertThat(call(pipeline(load()), (Pipeline pipeline) -> pipeline.rejects())).isEmpty();
  }

  @Test
  void anApiIsComparedWithWhatWasDeliveredToIt(@TempDir Path folder) {
    create();
    FakeApi api = new FakeApi();
    PipelineBuilder pipeline =
        pipeline("#pipeline", load()).to(api).state(StateStore.directory(folder));
    run(pipeline);
    source.execute(
        "DELETE FROM #a WHERE id = 1",
        "UPDATE #a SET v = 'x' WHERE id = 2",
        "INSERT INTO #a VALUES (4, 'd')");

    assertThat(differences(pipeline))
        .containsExactly("changed id=2 []", "extra id=1 []", "missing id=4 []");
    assertResyncs(pipeline, 2, 1);

    assertThat(api.values("v")).containsExactly("x", "c", "d");
    assertThatThrownBy(() -> call(pipeline("#forgetful", load()).to(api), Pipeline::verify))
        .hasMessageContaining("state(");
  }

  @Test
  void aReplacementForgetsWhatWasDeliveredBefore() {
    create();
    FakeApi api = new FakeApi();
    PipelineBuilder pipeline =
        pipeline("#pipeline", load().replacing()).to(api).state(target.database.stateStore());
    run(pipeline);
    source.execute("DELETE FROM #a WHERE id = 1");
    run(pipeline);
    assertThat(differences(pipeline)).isEmpty();

    api.loseNextAnswer();
    assertThatThrownBy(() -> run(pipeline.pageSize(1, 1000))).hasMessageContaining("no answer");
    assertThat(api.rows).hasSize(1);

    assertResyncs(pipeline, 2, 0);
    assertThat(api.rows).containsOnlyKeys(2, 3);
  }

  @Test
  void anEmptySourceEmptiesNothingUnlessThatIsMeant() {
    create();
    run(pipeline(load()));
    source.execute("DELETE FROM #a");

    assertThatThrownBy(() -> call(pipeline(load()), Pipeline::resync))
        .hasMessageContaining("resyncEvenIfEmpty()");

    assertThat(call(pipeline(load()), Pipeline::resyncEvenIfEmpty).deleted()).isEqualTo(3);
  }

  @Test
  void theRowsThatAnotherPipelineLoadsAreNotExtra() {
    create();
    PipelineBuilder low = pipeline(FullLoad.of(source.table("#a").where("id < 2")));
    run(
        pipeline("#high", FullLoad.of(source.table("#a").where("id >= 2")))
            .to(JdbcWriter.into(target.database)));

    assertResyncs(low, 1, 0);

    assertCopied();
  }

  @Test
  void aResyncSparesWhatAnotherPipelineLoadsFromElsewhereUntilThatIsDisabled() {
    create();
    source.execute(
        "CREATE TABLE #b (id int PRIMARY KEY, v varchar(80))", "INSERT INTO #b VALUES (9, 'z')");
    PipelineBuilder other =
        pipeline("#other", FullLoad.of(source.table("#b")))
            .to(JdbcWriter.into(target.database))
            .table(source.name("#b"), rules -> rules.renameTo(target.name("#a")));
    run(other);

    assertThat(differences(pipeline(load()))).noneMatch(one -> one.startsWith("extra"));
    assertResyncs(pipeline(load()), 3, 0);
    assertThat(target.rows("#a")).contains("9 z");

    try (Pipeline gone = other.build()) {
      gone.disable();
    }
    assertResyncs(pipeline(load()), 0, 1);
  }

  @Test
  void aTargetTableThatWasDroppedGetsAllItsRowsAgain() {
    source.execute("CREATE TABLE #a (id int PRIMARY KEY)", "INSERT INTO #a VALUES (1)");
    PipelineBuilder hashed =
        pipeline("#pipeline", RowHashes.of(source.table("#a")))
            .to(JdbcWriter.into(target.database).createMissingTables());
    run(hashed);
    target.execute("DROP TABLE #a");

    assertSends(hashed, 1, 0);

    assertCopied();
  }
}
