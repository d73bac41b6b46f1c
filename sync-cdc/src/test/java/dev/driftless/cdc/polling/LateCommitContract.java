package dev.driftless.cdc.polling;

import static dev.driftless.core.SyncReport.Outcome.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.cdc.Probes;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Table;
import dev.driftless.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that commit far behind the look-back, on databases with several writers at a time. */
abstract class LateCommitContract extends Contract {
  LateCommitContract(Engine engine) {
    super(engine);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stamp", "id"})
  void aRowOfAnotherRoleArrivesManyPollsLate(String column) throws SQLException {
    createHourly(3);
    try (Database reader = source.reader()) {
      Watermark from = narrow(reader.table(source.name("#a")), column);
      run(from);
      try (Connection late = source.begin("INSERT INTO #a VALUES (4, " + hour(4) + ", 0)")) {
        overtake(from);
        late.commit();
      }
      assertSends(1, from);
      source.execute("UPDATE #a SET v = 1 WHERE id = 4");
      assertThat(run(from).written()).as("the window has moved on").isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stamp", "id"})
  void aRowThatIsUncommittedDuringTheFirstLoadArrives(String column) throws SQLException {
    createHourly(3);
    Watermark from = narrow(source.table("#a"), column);
    try (Connection late = source.begin("INSERT INTO #a VALUES (4, " + hour(4) + ", 0)")) {
      overtake(from);
      late.commit();
    }
    assertSends(1, from);
  }

  @Test
  void aRowThatIsUncommittedThroughAnInterruptedLoadArrives() throws SQLException {
    createHourly(3);
    source.fill(10, 200, i -> hour(i) + ", 0");
    target.execute("ALTER TABLE #a ADD CONSTRAINT #c CHECK (id <> 200)");
    PipelineBuilder paged = pipeline(watermark()).pageSize(2, 1 << 20);
    try (Connection late = source.begin("INSERT INTO #a VALUES (0, " + hour(4) + ", 0)")) {
      assertThatThrownBy(() -> run(paged)).isInstanceOf(SyncException.class);
      target.execute("ALTER TABLE #a DROP CONSTRAINT #c");
      assertThat(run(paged).resumed()).isTrue();
      late.commit();
    }
    assertSends(1, watermark());
  }

  @Test
  void overlappingUpdatesArriveAndARollbackDoesNot() throws SQLException {
    createHourly(3);
    run(watermark());
    try (Connection first = source.begin(update(1, 4));
        Connection undone = source.begin(update(3, 5))) {
      insert(10, hour(10));
      run(watermark());
      try (Connection second = source.begin(update(2, 11))) {
        insert(20, hour(20));
        run(watermark());
        first.commit();
        undone.rollback();
        assertThat(run(watermark()).written()).isOne();
        run(watermark());
        second.commit();
      }
    }
    assertSends(1, watermark());
  }

  @Test
  void aLateCommitThatMovesNeitherCountNorMaxPassesTheProbe() throws SQLException {
    createHourly(3);
    PipelineBuilder guarded =
        pipeline(watermark()).when(Probes.countAndMax(source.table("#a"), "stamp"));
    run(guarded);
    try (Connection late = source.begin(update(1, 4))) {
      insert(10, hour(10));
      run(guarded);
      run(guarded);
      late.commit();
    }
    run(guarded);
    assertCopied();
    assertThat(run(guarded).outcome()).isEqualTo(UNCHANGED);
  }

  @Test
  void aLateCommitBehindARowThatIsNotSentPassesTheProbe() throws SQLException {
    createHourly(3);
    PipelineBuilder guarded =
        pipeline(Watermark.of(source.table("#a").where("id < 10"), "stamp"))
            .keepDeleted()
            .when(Probes.max(source.table("#a"), "stamp"));
    run(guarded);
    try (Connection late = source.begin(update(1, 4))) {
      insert(10, hour(10));
      run(guarded);
      late.commit();
    }
    run(guarded);
    assertThat(target.query("SELECT id FROM #a WHERE v = 1")).containsExactly("1");
  }

  private static String update(int id, int hours) {
    return "UPDATE #a SET v = 1, stamp = " + hour(hours) + " WHERE id = " + id;
  }

  static Watermark narrow(Table table, String column) {
    return Watermark.of(table, column).lookBack(Duration.ZERO).lookBackRows(0);
  }

  void overtake(Watermark from) {
    for (int id = 1000; id <= 3000; id += 1000) {
      insert(id, hour(id));
      run(from);
      assertThat(delivered()).contains(Integer.toString(id)).doesNotContain("4");
    }
  }
}
