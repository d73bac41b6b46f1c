package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RejectsTest extends PipelineFixture {
  private List<String> stored() {
    try (Pipeline pipeline = intoTarget(feed).build()) {
      return pipeline.rejects().stream().map(Reject::key).toList();
    }
  }

  private SyncReport replay() {
    try (Pipeline pipeline = intoTarget(feed).build()) {
      return pipeline.replayRejects();
    }
  }

  private void tolerate(ChangeDetector source) {
    run(intoTarget(source).continueOnErrors(100));
  }

  @Test
  void noBadRowIsToleratedByDefault() {
    assertThat(failure(intoTarget(feed.unit(People.bad(7)))))
        .hasMessageContainingAll(
            "Pipeline test", "people [id=7], column name", "23514", "continueOnErrors")
        .hasMessageNotContaining("'bad'");
  }

  @Test
  void asManyBadRowsAsTheBudgetAreTolerated() {
    SyncReport report =
        run(
            intoTarget(feed.unit(People.bad(1), person(2)).unit(People.bad(3)))
                .continueOnErrors(2));

    assertThat(report.rejected()).isEqualTo(2);
    assertThat(target.keys()).containsExactly(2);
    assertThat(stored()).containsExactlyInAnyOrder("id=1", "id=3");
  }

  @Test
  void theNextBadRowRollsBackItsUnitAndTheNextRunTriesItAgain() {
    feed.unit(People.bad(1), person(2)).unit(person(3), People.bad(4)).unit(person(5));
    SyncReport report = failure(intoTarget(feed).continueOnErrors(1)).report();

    assertThat(report.written()).isEqualTo(1);
    assertThat(report.rejects()).map(Reject::key).containsExactly("id=1", "id=4");
    assertThat(target.keys()).containsExactly(2);
    assertThat(stored()).containsExactly("id=1");

    run(intoTarget(feed).continueOnErrors(1));
    assertThat(target.keys()).containsExactly(2, 3, 5);
  }

  @Test
  void onlyTheLatestRejectOfAKeyIsStored() {
    target.rejects = row -> true;
    tolerate(
        feed.unit(PEOPLE.row(1, "first")).unit(PEOPLE.row(1, "second"), PEOPLE.row(1, "third")));

    try (Pipeline pipeline = intoTarget(feed).build()) {
      assertThat(pipeline.rejects())
          .extracting(r -> r.row().get("name"), Reject::column, Reject::sqlState, Reject::reason)
          .containsExactly(tuple("third", "name", "23514", "check failed for 'third'"));
    }
  }

  @Test
  void alikeRejectsWithoutAKeyAreAllStored() {
    Row row = PEOPLE.identifiedBy().row(1, "bad");
    tolerate(feed.unit(row, row));

    assertThat(stored()).hasSize(2);
  }

  @Test
  void aLaterWriteOrDeletionRetiresAReject() {
    tolerate(feed.unit(People.bad(1), People.bad(2), People.bad(3), People.bad(4)).unit(person(1)));
    tolerate(feed.unit(person(2), PEOPLE.deletion(3)));

    assertThat(stored()).containsExactly("id=4");
  }

  @Test
  void aWriteThatRollsBackRetiresNothing() {
    tolerate(feed.unit(People.bad(1)));
    failure(intoTarget(feed.unit(person(1), People.bad(2))));

    assertThat(stored()).containsExactly("id=1");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void replayDoesNotUndoALaterRowOfTheSameUnit(int pageRows) {
    feed.unit(
        People.bad(1),
        person(1),
        People.bad(2),
        PEOPLE.deletion(2),
        People.bad(3),
        person(3),
        People.bad(3));
    run(intoTarget(feed).continueOnErrors(4).pageSize(pageRows, 1000));
    target.rejects = row -> false;
    replay();

    assertThat(target.table("people")).containsExactly(entry(1, "name1"), entry(3, "bad"));
  }

  @Test
  void replayWritesWhatNowFitsAndKeepsTheRest() {
    tolerate(feed.unit(People.bad(1), People.bad(2)));
    target.rejects = row -> row.getInt("id") == 2;
    SyncReport report = replay();

    assertThat(List.of(report.written(), report.rejected())).containsExactly(1L, 1L);
    assertThat(target.keys()).containsExactly(1);
    assertThat(stored()).containsExactly("id=2");
  }

  @Test
  void aReplayThatFailsKeepsEveryReject() {
    tolerate(feed.unit(People.bad(1)));
    target.rejects = row -> false;
    target.store.beforeCommit = failingAt(new SyncException("disk full"), 1);
    failure(this::replay);

    assertThat(stored()).containsExactly("id=1");
  }

  @Test
  void aRejectThatMustNotBeSentAgainIsNotReplayed() {
    BatchWriter writer =
        () ->
            (state, outcomes) ->
                batch ->
                    outcomes.rejected(
                        new Reject(batch.rows().get(0), "id=1", "", "", "repeated", false));
    try (Pipeline pipeline =
        from(feed.unit(person(1))).to(writer).state(target.store).continueOnErrors(1).build()) {
      pipeline.runOnce();

      assertThat(pipeline.replayRejects().rejected()).isZero();
      assertThat(pipeline.rejects()).hasSize(1);
    }
  }

  @Test
  void theReportListsAThousandRejectsAndTheStoreAll() {
    feed.unit(IntStream.range(0, 1001).mapToObj(People::bad).toArray(Row[]::new));
    SyncReport report = run(intoTarget(feed).continueOnErrors(1001).pageSize(500, 1 << 20));

    assertThat(report.rejected()).isEqualTo(1001);
    assertThat(report.rejects()).hasSize(1000);
    assertThat(stored()).hasSize(1001);
  }

  @Test
  void aNewLoadRetiresRejectedRowsButOnlyAReplacementARejectedDeletion() {
    target.rejects = row -> true;
    tolerate(feed.unit(person(7), PEOPLE.deletion(8), PEOPLE.deletion(1)));
    target.rejects = row -> false;

    tolerate(loading(LoadMode.KEEP, FakeTable.of("people", 1)));
    assertThat(stored()).containsExactly("id=8");
    tolerate(loading(LoadMode.REPLACE, FakeTable.of("people", 1)));
    assertThat(stored()).isEmpty();
  }
}
