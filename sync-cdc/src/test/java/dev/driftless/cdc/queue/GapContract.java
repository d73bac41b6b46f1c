package dev.driftless.cdc.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.SyncException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes that no trigger saw are noticed and made good. */
abstract class GapContract extends Contract {
  GapContract(Setup setup) {
    super(setup);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SELECT 1", "UPDATE #t SET v = 0 WHERE id = 2", "DELETE FROM #t WHERE id < 3"})
  void aTruncateIsFollowedAlsoIfAKeyComesBack(String before) {
    createTable();
    sync("#t");
    source.execute(before, setup.truncate("#t"), "INSERT INTO #t VALUES (1, 9)");
    sync("#t");
    assertThat(target.rows("#t")).containsExactly("1 9");
    source.execute(setup.truncate("#t"));
    sync("#t");
    source.execute("INSERT INTO #t VALUES (5, 5)");
    drain("#t");
    source.execute(setup.truncate("#t"));
    sync("#t");
  }

  @Test
  void anyDroppedTriggerIsRepairedAndItsGapClosed() {
    createTable();
    sync("#t");
    List<String> triggers = parts("TRIGGER", "#t");
    for (int i = triggers.size() - 1; i >= 0; i--) {
      source.execute(
          setup.dropTrigger(triggers.get(i), "#t"),
          "INSERT INTO #t VALUES (1" + i + ", 0)",
          "UPDATE #t SET v = v + 1 WHERE id = 1",
          "DELETE FROM #t WHERE id IN (2, 1" + (i + 1) + ")");
      assertThat(sync("#t").notices()).anyMatch(notice -> notice.startsWith("Reconciled"));
    }
    source.execute("DELETE FROM #t WHERE id = 3");
    drain("#t");
  }

  @Test
  void aDroppedQueueIsMadeAgainAndItsEntriesAreNotLost() {
    createTable();
    sync("#t");
    source.execute(
        "UPDATE #t SET v = 0 WHERE id = 1",
        "DELETE FROM #t WHERE id = 2",
        "DROP TABLE " + parts("TABLE", "#t").get(0));
    sync("#t");
    source.execute("INSERT INTO #t VALUES (4, 4)");
    drain("#t");
  }

  @Test
  void aRebuiltTableIsReconciled() {
    createTable();
    sync("#t");
    source.execute(
        "CREATE TABLE #new (id int PRIMARY KEY, v int)",
        "INSERT INTO #new SELECT id, v + 1 FROM #t WHERE id > 1",
        "ALTER TABLE #t RENAME TO #old",
        "ALTER TABLE #new RENAME TO #t");
    sync("#t");
    source.execute("INSERT INTO #t VALUES (4, 4)", "DELETE FROM #old WHERE id = 3");
    drain("#t");
  }

  @Test
  void aNewColumnStopsTheRunByNameUntilTheTargetHasIt() {
    both("CREATE TABLE #t (old int, id int PRIMARY KEY, v int)");
    sync("#t");
    source.execute(
        "INSERT INTO #t VALUES (7, 1, 1)",
        "ALTER TABLE #t DROP COLUMN old",
        "ALTER TABLE #t ADD COLUMN extra int DEFAULT 5",
        "INSERT INTO #t VALUES (2, 2, 8)");
    assertThatThrownBy(() -> sync("#t"))
        .isInstanceOf(SyncException.class)
        .message()
        .containsIgnoringCase("extra");
    target.execute("ALTER TABLE #t DROP COLUMN old", "ALTER TABLE #t ADD COLUMN extra int");
    sync("#t");
    source.execute(
        "ALTER TABLE #t ADD COLUMN later int",
        "ALTER TABLE #t DROP COLUMN later",
        "DELETE FROM #t WHERE id = 1");
    sync("#t");
  }

  @Test
  void aNewColumnIsFilledAndRowsOfOtherOriginStay() {

    createTable();
    sync("#t");
    target.execute("INSERT INTO #t VALUES (9, 9)", "ALTER TABLE #t ADD COLUMN extra int");
    source.execute("DELETE FROM #t WHERE id = 1", "ALTER TABLE #t ADD COLUMN extra int DEFAULT 5");
    run(pipeline("#t"));
    // H2 rebuilds the table and its triggers to add a column, so it is reconciled.
    assertThat(target.rows("#t"))
        .isEqualTo(
            setup == Setup.H2 ? List.of("2 2 5", "3 3 5") : List.of("2 2 5", "3 3 5", "9 9 null"));
  }

  @Test
  void aRenamedKeyFailsNoWrite() {
    createTable();
    sync("#t");
    both("ALTER TABLE #t RENAME COLUMN id TO nr");
    source.execute(
        "INSERT INTO #t VALUES (4, 4)",
        "UPDATE #t SET v = 0 WHERE nr = 1",
        "DELETE FROM #t WHERE nr = 2");
    sync("#t");
    source.execute("DELETE FROM #t WHERE nr = 3");
    drain("#t");
  }

  @Test
  void aChangedFilterIsAppliedToOldRows() {
    createTable();
    run(pipeline(TriggerQueue.of(source.table("#t").where("v < 3")), writer()));
    run(pipeline(TriggerQueue.of(source.table("#t").where("v > 1")), writer()));
    assertThat(target.rows("#t")).containsExactly("2 2", "3 3");
  }

  @Test
  void aTargetThatWasRestoredFromABackupCatchesUp() {
    createTable();
    sync("#t");
    target.execute(
        "CREATE TABLE #rows AS SELECT * FROM #t",
        "CREATE TABLE #state AS SELECT * FROM " + state());
    source.execute("DELETE FROM #t WHERE id = 1", "UPDATE #t SET v = 9 WHERE id = 2");
    drain("#t");
    target.execute(
        "DELETE FROM #t",
        "INSERT INTO #t SELECT * FROM #rows",
        "DELETE FROM " + state(),
        "INSERT INTO " + state() + " SELECT * FROM #state");
    assertThat(sync("#t").notices()).anyMatch(notice -> notice.contains("not where it was left"));
  }

  private String state() {
    return target.plain.engine().quote("driftless_state");
  }
}
