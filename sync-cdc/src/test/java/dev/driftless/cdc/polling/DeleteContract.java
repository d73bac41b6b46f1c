package dev.driftless.cdc.polling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.cdc.Probes;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.Mask;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Schedule;
import dev.driftless.core.StateStore;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows that are deleted, or that leave and enter a filter. */
abstract class DeleteContract extends Contract {
  DeleteContract(Engine engine) {
    super(engine);
  }

  private void assertFilters(PipelineBuilder filtered) {
    source.execute("UPDATE #a SET v = 1 WHERE id = 2");
    run(filtered);
    assertThat(delivered()).containsExactly("1", "3");
    source.execute(
        "UPDATE #a SET v = 0, stamp = " + hour(9) + " WHERE id = 2",
        "UPDATE #a SET v = NULL, stamp = " + hour(20) + " WHERE id = 1");
    run(filtered);
    assertThat(delivered()).containsExactly("2", "3");
    SyncReport quiet = run(filtered);
    assertThat(quiet.written() + quiet.deleted()).isZero();
    source.execute("UPDATE #a SET v = 0 WHERE id = 1");
    run(filtered);
    assertThat(delivered()).containsExactly("1", "2", "3");
  }

  private Watermark onlyZeros() {
    return Watermark.of(source.table("#a").where("v = 0"), "stamp");
  }

  @Test
  void rowsLeaveAndEnterACondition() {
    createHourly(3);
    assertFilters(pipeline(onlyZeros()));
  }

  @Test
  void rowsLeaveAndEnterAFilter() {
    createHourly(3);
    assertFilters(
        pipeline(watermark())
            .table(
                source.name("#a"),
                rules -> rules.filter(row -> "0".equals(String.valueOf(row.get("v"))))));
  }

  @Test
  void aRowThatLeavesJustBeforeAColumnIsAddedIsDeleted() {
    createHourly(3);
    run(onlyZeros());
    source.execute("UPDATE #a SET v = 1, stamp = " + hour(9) + " WHERE id = 1");
    both("ALTER TABLE #a ADD w int");
    run(onlyZeros());
    assertThat(delivered()).containsExactly("2", "3");
  }

  @Test
  void keepDeletedKeepsARowThatLeaves() {
    createHourly(2);
    run(pipeline(onlyZeros()).keepDeleted());
    source.execute("UPDATE #a SET v = 1, stamp = " + hour(9));
    run(pipeline(onlyZeros()).keepDeleted());
    assertThat(delivered()).containsExactly("1", "2");
  }

  @Test
  void deletesAreSyncedOnlyWhenAskedForAndDue() {
    createHourly(3);
    run(watermark());
    source.execute("DELETE FROM #a WHERE id <> 2");
    run(watermark());
    run(watermark().syncDeletes(Schedule.every(Duration.ofDays(365))));
    assertThat(delivered()).hasSize(3);
    assertThat(run(watermark().syncDeletes(ALWAYS)).deleted()).isEqualTo(2);
    assertCopied();
  }

  @Test
  void deletesThatAreDuePassAProbeThatCannotSeeThem() {
    createHourly(3);
    PipelineBuilder guarded =
        pipeline(watermark().syncDeletes(ALWAYS)).when(Probes.max(source.table("#a"), "stamp"));
    run(guarded);
    source.execute("DELETE FROM #a WHERE id = 1");
    assertThat(run(guarded).deleted()).isOne();
    assertCopied();
  }

  @Test
  void aNewRowTakesTheUniqueValueOfADeletedOne() {
    both("CREATE TABLE #a (id int PRIMARY KEY, stamp " + timestamp() + ", v int UNIQUE)");
    insert(1, hour(1));
    run(watermark());
    source.execute("DELETE FROM #a");
    insert(2, hour(2));
    run(watermark().syncDeletes(ALWAYS));
    assertCopied();
  }

  @Test
  void deletesAreSyncedThroughMasksRenamesAndAFilter() {
    source.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, stamp " + timestamp() + ", code varchar(80), v int)");
    target.execute(
        "CREATE TABLE #b (hidden varchar(80) PRIMARY KEY, id int, stamp "
            + timestamp()
            + ", v int)");
    source.fill(1, 4, i -> hour(i) + ", 'c" + i + "', 0");
    PipelineBuilder shaped =
        pipeline(watermark().syncDeletes(ALWAYS))
            .table(
                source.name("#a"),
                rules ->
                    rules
                        .identifiedBy("code")
                        .filter(row -> "0".equals(String.valueOf(row.get("v"))))
                        .mask("code", Mask.keyedHash(new byte[32]))
                        .renameColumn("code", "hidden")
                        .renameTo(target.name("#b")));
    run(shaped);
    source.execute("DELETE FROM #a WHERE id = 1", "UPDATE #a SET v = 1 WHERE id = 2");
    run(shaped);
    assertThat(target.query("SELECT id FROM #b WHERE LENGTH(hidden) > 2"))
        .containsExactly("3", "4");
  }

  @Test
  void deletesAreSyncedToADestinationThatCannotBeReadBack(@TempDir Path folder) {
    createHourly(3);
    List<Integer> deleted = new ArrayList<>();
    PipelineBuilder remembering =
        Pipeline.named("api")
            .from(watermark().syncDeletes(ALWAYS))
            .toRows(row -> deleted.addAll(row.isDeletion() ? List.of(row.getInt("id")) : List.of()))
            .state(StateStore.directory(folder));
    run(remembering);
    source.execute("DELETE FROM #a WHERE id <> 2");

    run(remembering);
    run(remembering);

    assertThat(deleted).containsExactlyInAnyOrder(1, 3);
  }

  @Test
  void aResyncFindsABackdatedRowAndLeavesThoseBeforeTheStart() {
    createHourly(5);
    target.execute("INSERT INTO #a VALUES (1, NULL, 9), (99, NULL, 9)");
    try (Pipeline pipeline = pipeline(watermark().startingAt(START.plusHours(3))).build()) {
      pipeline.runOnce();
      insert(6, hour(4));
      assertThat(pipeline.verify().toString()).isEqualTo("1 missing, 0 changed, 1 extra");

      assertThat(pipeline.resync().written()).isOne();
    }

    assertThat(delivered()).containsExactly("1", "3", "4", "5", "6");
  }

  @Test
  void syncDeletesSparesWhatAnotherPipelineLoadsFromElsewhere() {
    createHourly(2);
    source.execute("CREATE TABLE #b (id int PRIMARY KEY)", "INSERT INTO #b VALUES (9)");
    run(
        Pipeline.named(target.name("#other"))
            .from(FullLoad.of(source.table("#b")))
            .to(JdbcWriter.into(target.database))
            .table(source.name("#b"), rules -> rules.renameTo(target.name("#a"))));
    Watermark pruning = watermark().syncDeletes(ALWAYS);
    run(pruning);

    assertThat(run(pruning).notices())
        .anyMatch(notice -> notice.startsWith("Another pipeline also writes"));

    assertThat(delivered()).containsExactly("1", "2", "9");
  }
}
