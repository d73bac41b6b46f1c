package dev.driftless.cdc.polling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.cdc.Probes;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.Backlog;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Table;
import dev.driftless.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a watermark does across failures, restarts and changes of its definition. */
abstract class RunContract extends Contract {
  RunContract(Engine engine) {
    super(engine);
  }

  private void failAt(int id, Watermark from) {
    target.execute(
        "DROP TABLE #a",
        "CREATE TABLE #a (id int PRIMARY KEY, stamp "
            + timestamp()
            + ", v int, CHECK (id <> "
            + id
            + " OR v > 0))");
    assertThatThrownBy(() -> run(pipeline(from).pageSize(2, 1 << 20)))
        .isInstanceOf(SyncException.class);
  }

  @Test
  void aLoadThatStopsInsideATieGoesOnAndSeesAnUpdateThatKeepsItsStamp() {
    create(timestamp());
    source.fill(1, 3, i -> hour(1) + ", 0");
    failAt(3, watermark());
    source.execute("UPDATE #a SET v = 1 WHERE id <> 2");
    run(pipeline(watermark()).pageSize(2, 1 << 20));
    assertCopied();
    source.execute("UPDATE #a SET v = 2 WHERE id = 2");
    assertSends(1, watermark());
  }

  @Test
  void changesWhileTheFirstLoadIsHalfDoneArrive() {
    // With many more ranges than lanes, some are committed before the last one fails.
    createHourly(200);
    failAt(199, watermark());
    source.execute("UPDATE #a SET v = 1, stamp = " + hour(220) + " WHERE id IN (1, 199)");
    insert(0, hour(221));
    insert(201, hour(290));
    // SQLite's rows are read ahead in one piece, and so loaded as one unit.
    assertThat(run(pipeline(watermark()).pageSize(2, 1 << 20)).resumed())
        .isEqualTo(engine != Engine.SQLITE);
    assertCopied();
    assertSends(0, watermark());
  }

  @Test
  void nothingIsSkippedAfterRunsThatTheTargetRefused() {
    createHourly(3);
    run(watermark());
    target.execute("ALTER TABLE #a RENAME TO #away");
    for (int i = 4; i <= 5; i++) {
      insert(i, hour(i * 10));
      assertThatThrownBy(() -> run(watermark())).isInstanceOf(SyncException.class);
    }
    target.execute("ALTER TABLE #away RENAME TO #a");
    assertSends(2, watermark());
  }

  @ParameterizedTest
  @ValueSource(strings = {"stamp", "id"})
  void aSourceThatGoesBackToLowerValuesIsStillFollowed(String column) {
    createHourly(20);
    Watermark from = Watermark.of(source.table("#a"), column).lookBackRows(2);
    run(from);
    both("DELETE FROM #a WHERE id > 3");
    insert(4, hour(4));
    run(from);
    insert(5, hour(5));
    assertSends(1, from);
  }

  @Test
  void theTargetMayBeInTheSourcesDatabase() {
    createHourly(3);
    source.execute("CREATE TABLE #b (id int PRIMARY KEY, stamp " + timestamp() + ", v int)");
    PipelineBuilder beside =
        Pipeline.named(source.name("#beside"))
            .from(watermark().syncDeletes(ALWAYS))
            .to(JdbcWriter.into(source.database))
            .table(source.name("#a"), rules -> rules.renameTo(source.name("#b")));
    run(beside);
    insert(4, hour(4));
    source.execute("DELETE FROM #a WHERE id = 1");
    run(beside);
    assertThat(source.query("SELECT id FROM #b")).containsExactly("2", "3", "4");
  }

  @Test
  void aUserWithOnlySelectIsEnough() {
    createHourly(3);
    try (Database reader = source.reader()) {
      Table table = reader.table(source.name("#a"));
      assertSends(3, Watermark.of(table, "stamp"));
      insert(4, hour(4));
      run(pipeline(Watermark.of(table, "stamp")).when(Probes.countAndMax(table, "stamp")));
      assertCopied();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stamp", "id"})
  void aQuietRunChangesNeitherRowsNorState(String column) {
    createHourly(3);
    Watermark from = Watermark.of(source.table("#a"), column);
    run(from);
    target.execute("UPDATE #a SET v = 7");
    List<String> state = state();
    assertThat(run(from).written()).isZero();
    assertThat(state()).isNotEmpty().isEqualTo(state);
    assertThat(target.query("SELECT DISTINCT v FROM #a")).containsExactly("7");
  }

  private List<String> state() {
    return target.plain.query("SELECT * FROM " + engine.quote("driftless_state")).stream()
        .map(Object::toString)
        .sorted()
        .toList();
  }

  @Test
  void anotherDefinitionIsRefusedUntilAResend() {
    createHourly(3);
    run(watermark());
    Watermark byId = Watermark.of(source.table("#a"), "id");
    for (Watermark other :
        List.of(
            byId,
            watermark().startingAt(START),
            Watermark.of(source.table("#a").where("v = 0"), "stamp"))) {
      assertThatThrownBy(() -> run(other)).hasMessageContaining("resend()");
    }
    target.execute("DELETE FROM #a");
    try (Pipeline pipeline = pipeline(byId).build()) {
      pipeline.resend();
      pipeline.runOnce();
    }
    assertCopied();
  }

  @Test
  void aNewColumnIsSentForAllRows() {
    createHourly(3);
    run(watermark());
    source.execute("ALTER TABLE #a ADD w int DEFAULT 5");
    target.execute("ALTER TABLE #a ADD w int");
    assertThat(run(watermark()).notices()).anyMatch(notice -> notice.contains("sent again"));
    assertSends(0, watermark());
  }

  @Test
  void aViewIsFollowed() {
    createHourly(3);
    source.execute("CREATE VIEW #view AS SELECT * FROM #a");
    Watermark from = Watermark.of(source.table("#view").identifiedBy("id"), "stamp");
    PipelineBuilder renamed =
        pipeline(from).table(source.name("#view"), rules -> rules.renameTo(target.name("#a")));
    run(renamed);
    source.execute("UPDATE #a SET v = 1, stamp = " + hour(9) + " WHERE id = 1");
    assertThat(run(renamed).written()).isOne();
    assertCopied();
  }

  @Test
  void aQueryIsFollowedEvenWhereAnOuterJoinGivesNoValue() {
    createHourly(3);
    source.execute(
        "CREATE TABLE #b (id int PRIMARY KEY, stamp " + timestamp() + " NOT NULL)",
        "INSERT INTO #b SELECT id, stamp FROM #a");
    Watermark from =
        Watermark.of(
            source
                .database
                .query(
                    source.name("#a"),
                    source.name(
                        "SELECT a.id, b.stamp, a.v FROM #a a LEFT JOIN #b b ON a.id = b.id;"))
                .identifiedBy("id"),
            "stamp");
    assertSends(3, from);
    insert(4, "NULL");
    assertSends(1, from);
  }

  @Test
  void theStatusCountsTheRowsThatWait() {
    create(instant());
    insert(1, hour(1));
    try (Pipeline pipeline = pipeline(watermark()).build()) {
      pipeline.runOnce();
      source.fill(2, 4, i -> hour(i) + ", 0");
      assertThat(pipeline.status().backlog().map(Backlog::changes)).contains(3L);
      assertThat(
              pipeline
                  .status()
                  .backlog()
                  .flatMap(Backlog::lag)
                  .filter(lag -> lag.toDays() > 365)
                  .isPresent())
          .as("a lag, for times with a zone")
          .isEqualTo(engine != Engine.SQLITE);
      pipeline.runOnce();
      assertThat(pipeline.status().backlog().map(Backlog::changes)).contains(0L);
    }
  }
}
