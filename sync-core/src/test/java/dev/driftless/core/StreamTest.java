package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.people;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.mockito.InOrder;

class StreamTest extends PipelineFixture {
  @Test
  void theNextRunGoesOnFromTheLastCheckpoint() {
    feed.unit(person(1), person(2)).unit(PEOPLE.deletion(1));
    SyncReport first = run(intoTarget(feed));
    feed.unit(person(3));
    SyncReport second = run(intoTarget(feed));

    assertThat(List.of(first, second))
        .extracting(SyncReport::outcome, SyncReport::written, SyncReport::deleted)
        .containsExactly(
            tuple(SyncReport.Outcome.COMPLETED, 2L, 1L),
            tuple(SyncReport.Outcome.COMPLETED, 1L, 0L));
    assertThat(first.targetTriggers()).containsExactly("people_audit");
    assertThat(feed.readFrom).containsExactly("0", "2");
    assertThat(target.keys()).containsExactly(2, 3);
  }

  @Test
  void aSourceFailureRollsBackItsUnitAndKeepsEarlierOnes() {
    SyncException failure =
        failure(
            intoTarget(
                streaming(
                    (from, sink) -> {
                      sink.write(person(1));
                      sink.commit(Checkpoint.of(1, "1"));
                      sink.write(person(2));
                      throw new IllegalStateException("source broke");
                    })));

    assertThat(failure).hasMessageContainingAll("Pipeline test", "source broke");
    assertThat(failure.report().outcome()).isEqualTo(SyncReport.Outcome.FAILED);
    assertThat(failure.report().written()).isEqualTo(1);
    assertThat(target.batches).hasSize(2);
    assertThat(target.keys()).containsExactly(1);
  }

  @Test
  void rowsAfterTheLastCommitArriveAndLeaveTheCheckpoint() {
    run(
        intoTarget(
            streaming(
                (from, sink) -> {
                  sink.commit(Checkpoint.of(1, "0"));
                  sink.write(person(1));
                })));
    run(intoTarget(feed));

    assertThat(target.keys()).containsExactly(1);
    assertThat(feed.acknowledged).containsExactly("0");
  }

  @Test
  void singleRowsAndPagesOfSeveralTablesKeepTheirOrder() {
    Row pet = FakeTable.of("pets", 1).rows.get(0);
    run(
        intoTarget(
                streaming(
                    (from, sink) -> {
                      sink.write(person(1));
                      sink.write(pet);
                      sink.write(person(2));
                      sink.write(Rows.of(PEOPLE, List.of(person(3))));
                    }))
            .pageSize(100, 1 << 20));

    assertThat(target.applied)
        .map(Row::toString)
        .containsExactly("people[id=1]", "pets[id=1]", "people[id=2]", "people[id=3]");
    assertThat(target.batches)
        .map(ChangeBatch::startsTable)
        .containsExactly(true, true, false, false);
  }

  @Test
  void aUnitIsAcknowledgedAfterItsCommitAndAgainAtStartUp() {
    List<List<Object>> heldThen = new CopyOnWriteArrayList<>();
    feed.unit(person(1)).unit(person(2)).beforeAcknowledge =
        checkpoint -> heldThen.add(target.keys());
    run(intoTarget(feed));
    run(intoTarget(feed));

    assertThat(feed.acknowledged).containsExactly("1", "2", "2");
    assertThat(heldThen).containsExactly(List.of(1), List.of(1, 2), List.of(1, 2));
  }

  @Test
  void aUnitThatDidNotCommitIsNotAcknowledged() {
    recordStrategy();
    target.store.beforeCommit = failingAt(new SyncException("disk full"), 2);

    assertThat(failure(intoTarget(feed.unit(person(1)).unit(person(2)))))
        .hasMessageContaining("disk full");
    assertThat(feed.acknowledged).containsExactly("1");
  }

  @Test
  void aFailedAcknowledgementIsRepeatedWithoutItsRows() {
    Runnable once = failingAt(new PassingFault("source gone"), 1);
    feed.unit(person(1)).beforeAcknowledge = checkpoint -> once.run();
    run(intoTarget(feed));

    assertThat(feed.acknowledged).containsExactly("1");
    assertThat(target.applied).hasSize(1);
  }

  @Test
  void aDetectorCannotTurnAFailureIntoASuccess() {
    feed.unit(People.bad(1));
    ChangeDetector careless =
        run -> {
          try {
            run.deliver(feed);
          } catch (SyncException e) {
            run.notice("ignored");
          }
        };

    assertThat(failure(intoTarget(careless))).hasMessageContaining("Rejected people [id=1]");
  }

  @Test
  void aSeparateStoreCommitsAfterTheWriter() {
    recordStrategy();
    WriteUnit unit = mock(WriteUnit.class);
    target.store.beforeCommit = mock(Runnable.class);
    BatchWriter writer = () -> (state, outcomes) -> state == null ? unit : null;
    run(from(feed.unit(person(1))).to(writer).state(target.store));

    InOrder order = inOrder(unit, target.store.beforeCommit);
    order.verify(unit).write(any());
    order.verify(unit).settle(null);
    order.verify(unit).commit();
    order.verify(target.store.beforeCommit).run();
    order.verify(unit).close();
  }

  @Test
  void aLambdaGetsRowsAndDeletionsOnceAcrossRestarts() {
    List<Row> rows = new ArrayList<>();
    feed.unit(person(1), PEOPLE.deletion(2));
    SyncReport report = run(from(feed).toRows(rows::add).state(StateStore.directory(folder)));
    run(from(feed).toRows(rows::add).state(StateStore.directory(folder)));

    assertThat(rows)
        .extracting(row -> row.getInt("id"), Row::isDeletion)
        .containsExactly(tuple(1, false), tuple(2, true));
    assertThat(List.of(report.written(), report.deleted())).containsExactly(1L, 1L);
  }

  @Test
  void aTableThatWasLoadedIsPreparedAgainForChanges() {
    WriterSession session = mock(WriterSession.class);
    when(session.prepare(any(), any())).thenReturn(List.of(Placement.UNKNOWN));
    when(session.begin(any(), any())).thenReturn(batch -> {});
    ChangeDetector both =
        run -> {
          run.load(List.of(new FakeTable(PEOPLE, people(1))), LoadMode.KEEP, 1);
          run.deliver(feed.unit(person(1), person(2)));
        };
    run(from(both).to(() -> session).state(target.store));

    verify(session).prepare(List.of(PEOPLE), Purpose.LOAD);
    verify(session).prepare(List.of(PEOPLE), Purpose.CHANGES);
    verify(session).close();
  }
}
