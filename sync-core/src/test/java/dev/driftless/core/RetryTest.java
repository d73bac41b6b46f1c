package dev.driftless.core;

import static dev.driftless.core.People.people;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RetryTest extends PipelineFixture {
  private void failWrites(RuntimeException fault, Integer... calls) {
    Runnable failing = failingAt(fault, calls);
    target.beforeWrite = batch -> failing.run();
  }

  @Test
  void aPassingFaultIsTriedAgainFromTheCheckpoint() {
    failWrites(new PassingFault("deadlock"), 3);
    SyncReport report = run(intoTarget(feed.unit(person(1)).unit(person(2), person(3))));

    assertThat(feed.readFrom).containsExactly("0", "1");
    assertThat(report.written()).isEqualTo(3);
    assertThat(target.applied).hasSize(3);
  }

  @Test
  void anyOtherFaultIsNotTriedAgain() {
    failWrites(new IllegalStateException("no such table"), 1);

    assertThat(failure(intoTarget(feed.unit(person(1))))).hasMessageContaining("no such table");
    assertThat(feed.readFrom).hasSize(1);
  }

  @Test
  void anErrorPassesUnwrappedAndFreesTheLease() {
    target.beforeWrite =
        batch -> {
          throw new LinkageError("no driver");
        };
    assertThatThrownBy(() -> run(intoTarget(feed.unit(person(1)))))
        .isInstanceOf(LinkageError.class);

    target.beforeWrite = batch -> {};
    assertThat(run(intoTarget(feed)).written()).isEqualTo(1);
  }

  @Test
  void aSourcesIoFailureIsTriedUntilTheAttemptsRunOut() throws Exception {
    ChangeDetector source = mock(ChangeDetector.class);
    when(source.strategy()).thenReturn("a mock");
    doThrow(new IOException("reset")).when(source).open(any());

    assertThat(failure(intoTarget(source)))
        .hasMessageContaining("reset (tried 3 times)")
        .hasRootCauseInstanceOf(IOException.class);
    verify(source, times(3)).open(any());
  }

  @Test
  void aRunThatAdvancesGetsFurtherAttempts() {
    people(6).forEach(feed::unit);
    failWrites(new PassingFault("deadlock"), 1, 3, 5, 7, 9, 11);

    assertThat(run(intoTarget(feed)).written()).isEqualTo(6);
  }

  @Test
  void loadingTheSameRowsAgainIsNoAdvance() {
    AtomicInteger attempts = new AtomicInteger();
    ChangeDetector source =
        run -> {
          run.load(List.of(FakeTable.of("people", 1)), LoadMode.KEEP, 1);
          if (attempts.incrementAndGet() < 20) {
            throw new PassingFault("source gone");
          }
        };

    assertThat(failure(intoTarget(source))).hasMessageContaining("source gone");
    assertThat(attempts).hasValue(6);
  }

  @Test
  void rejectsOfARolledBackUnitCountOnce() {
    failWrites(new PassingFault("deadlock"), 2);
    SyncReport report = run(intoTarget(feed.unit(People.bad(1), person(2))).continueOnErrors(1));

    assertThat(report.rejected()).isEqualTo(1);
    assertThat(report.rejects()).hasSize(1);
  }

  @Test
  void aPassingFaultInFinishingRepeatsNoRow() {
    target.finish = mock(Runnable.class);
    doThrow(new PassingFault("gone")).doNothing().when(target.finish).run();

    assertThat(run(intoTarget(loading(LoadMode.KEEP, FakeTable.of("people", 2)))).written())
        .isEqualTo(2);
    verify(target.finish, times(2)).run();
  }

  @Test
  void aCommitThatThrowsAfterTakingEffectIsNotRepeated() {
    recordStrategy();
    target.store.afterCommit = failingAt(new PassingFault("connection lost"), 1);
    SyncReport report = run(intoTarget(feed.unit(person(1)).unit(person(2))));

    assertThat(report.written()).isEqualTo(2);
    assertThat(target.batches).hasSize(2);
    assertThat(feed.acknowledged).containsExactly("1", "2");
  }

  @Test
  void aCommitThatThrowsAfterRollingBackIsRepeated() {
    recordStrategy();
    target.store.beforeCommit = failingAt(new PassingFault("connection lost"), 1);

    assertThat(run(intoTarget(feed.unit(person(1)))).written()).isEqualTo(1);
    assertThat(target.applied).hasSize(1);
  }

  @Test
  void aRolledBackCommitIsNotMistakenForAnEarlierOneWithTheSameCheckpoint() {
    recordStrategy();
    target.store.beforeCommit = failingAt(new SyncException("rolled back"), 2);
    ChangeDetector twice =
        run -> people(2).forEach(row -> run.deliver((from, sink) -> sink.write(row)));

    assertThat(failure(intoTarget(twice))).hasMessageContaining("rolled back");
    assertThat(target.keys()).containsExactly(1);
  }

  @Test
  void aCommitWhoseResultCannotBeReadIsLeftToTheNextRun() {
    recordStrategy();
    target.store.afterCommit =
        () -> {
          target.store.beforeView =
              () -> {
                throw new PassingFault("still down");
              };
          throw new PassingFault("connection lost");
        };
    assertThat(failure(intoTarget(feed.unit(person(1)))))
        .hasMessageContaining("only the next run can tell");
    assertThat(feed.acknowledged).isEmpty();

    target.store.beforeView = () -> {};
    run(intoTarget(feed));
    assertThat(target.applied).hasSize(1);
    assertThat(feed.acknowledged).containsExactly("1");
  }
}
