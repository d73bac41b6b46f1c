package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.driftless.core.PipelineStatus.State;
import dev.driftless.core.SyncReport.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class FollowingTest extends StartedFixture {
  @Test
  void oneRunDeliversChangesAsTheyCome() {
    Pipeline pipeline = start(intoTarget(capture));
    feed.unit(person(1));
    untilTargetHas(1);
    feed.unit(person(2));
    untilTargetHas(1, 2);
    assertThat(capture.opens).hasValue(1);
    assertThat(pipeline.status().state()).isEqualTo(State.RUNNING);
  }

  @Test
  void runUntilClosedFollowsAndReturnsOnlyOnceItIsClosed() throws Exception {
    Pipeline pipeline = build(intoTarget(capture));
    FutureTask<State> main =
        new FutureTask<>(
            () -> {
              pipeline.runUntilClosed();
              return pipeline.status().state();
            });
    new Thread(main).start();
    feed.unit(person(1));
    untilTargetHas(1);
    assertThat(main).isNotDone();

    pipeline.close();
    assertThat(main.get(1, TimeUnit.MINUTES)).isEqualTo(State.CLOSED);
  }

  @Test
  void itYieldsToRunOnceAndReplayAndThenGoesOn() {
    feed.unit(People.bad(1));
    Pipeline pipeline = start(intoTarget(capture).continueOnErrors(1));
    until(() -> capture.looks.get() > 0);
    assertThat(pipeline.runOnce().outcome()).isEqualTo(Outcome.COMPLETED);
    target.rejects = row -> false;
    assertThat(pipeline.replayRejects().written()).isEqualTo(1);
    feed.unit(person(2));
    untilTargetHas(1, 2);
  }

  @Test
  void theBudgetCountsOnlyRejectsThatStillStand() {
    feed.unit(People.bad(1)).unit(person(1)).unit(People.bad(2), person(3));
    Pipeline pipeline = start(intoTarget(capture).continueOnErrors(1));
    untilTargetHas(1, 3);
    assertThat(capture.opens).hasValue(1);
    feed.unit(People.bad(4), person(5));
    until(() -> capture.opens.get() >= 3);
    assertThat(pipeline.status().lastError().orElseThrow()).contains("the limit is 1");
    assertThat(target.keys()).containsExactly(1, 3);
    target.rejects = row -> row.getInt("id") == 4;
    pipeline.replayRejects();
    untilTargetHas(1, 2, 3, 5);
  }

  @Test
  void aStandbyTakesOverFromTheCheckpoint() {
    feed.unit(person(1));
    Pipeline first = start(intoTarget(capture));
    untilTargetHas(1);
    Pipeline second = start(intoTarget(capture));
    untilIn(State.STANDBY, second);
    first.close();
    feed.unit(person(2));
    untilTargetHas(1, 2);
    assertThat(target.applied).hasSize(2);
    assertThat(second.status().state()).isEqualTo(State.RUNNING);
  }

  @Test
  void aDeadTargetGetsSingleAttemptsFurtherApartUntilItIsBack() {
    List<Long> attempts = new CopyOnWriteArrayList<>();
    target.beforeWrite =
        batch -> {
          attempts.add(System.nanoTime());
          throw new PassingFault("target down");
        };
    feed.unit(person(1));
    Pipeline pipeline = start(intoTarget(capture).retry(2, Duration.ofMillis(10)));
    until(() -> attempts.size() >= 5);
    assertThat(pipeline.status().state()).isEqualTo(State.CIRCUIT_OPEN);
    assertThat(Duration.ofNanos(attempts.get(3) - attempts.get(2)))
        .isGreaterThan(Duration.ofMillis(95));
    assertThat(Duration.ofNanos(attempts.get(4) - attempts.get(3)))
        .isGreaterThan(Duration.ofMillis(195));
    target.beforeWrite = batch -> {};
    untilTargetHas(1);
    untilIn(State.RUNNING, pipeline);
    assertThat(pipeline.status().lastError()).isEmpty();
  }

  @Test
  void aRecoveredPipelineHasItsRetriesAgain() {
    List<State> states = new CopyOnWriteArrayList<>();
    Pipeline pipeline = build(intoTarget(capture));
    Runnable faults = failingAt(new PassingFault("target down"), 1, 2, 3, 5);
    target.beforeWrite =
        batch -> {
          states.add(pipeline.status().state());
          faults.run();
        };
    feed.unit(person(1));
    pipeline.start();
    until(() -> capture.looks.get() >= 2);
    feed.unit(person(2));
    untilTargetHas(1, 2);
    assertThat(states.subList(3, 6))
        .containsExactly(State.CIRCUIT_OPEN, State.RUNNING, State.RUNNING);
  }

  @Test
  void aDetectorThatReturnsIsNotCalledWithoutARest() throws Exception {
    List<Long> calls = new CopyOnWriteArrayList<>();
    start(
        intoTarget(
            new ChangeDetector() {
              @Override
              public void open(Run run) {
                calls.add(System.nanoTime());
              }

              @Override
              public boolean captures() {
                return true;
              }
            }));
    until(() -> calls.size() >= 3);
    assertThat(Duration.ofNanos(calls.get(2) - calls.get(1))).isGreaterThan(Duration.ofMillis(95));
  }

  @Test
  void theStatusCountsWhatWasSentAndWhatWaits() {
    feed.unit(person(1), person(2), People.bad(3)).unit(People.PEOPLE.deletion(1));
    Pipeline pipeline = build(intoTarget(capture).continueOnErrors(1));
    assertThat(pipeline.status().lastBatch()).isEmpty();
    pipeline.runOnce();
    feed.unit(person(4));
    PipelineStatus status = pipeline.status();
    assertThat(status.state()).isEqualTo(State.IDLE);
    assertThat(status.destination()).isEqualTo(target.destination());
    assertThat(status.rowsSent()).isEqualTo(3);
    assertThat(status.rowsPerSecond()).isPositive();
    assertThat(status.lastBatch()).isPresent();
    assertThat(status.backlog().orElseThrow().changes()).isEqualTo(1);
    assertThat(status.rejects()).hasValue(1);
    assertThat(status.nextRun()).isEmpty();
  }

  @Test
  void theStatusAveragesTheConnectionsOfSourceAndTarget() {
    ChangeDetector source = mock(ChangeDetector.class);
    BatchWriter writer = mock(BatchWriter.class);
    when(source.connectionUse())
        .thenReturn(new ConnectionUse(1, Duration.ofSeconds(1), Duration.ofSeconds(5)));
    when(writer.connectionUse())
        .thenReturn(new ConnectionUse(3, Duration.ofSeconds(3), Duration.ofSeconds(3)));
    ConnectionUse use = build(from(source).to(writer)).status().connections();
    assertThat(use.meanWait()).hasSeconds(1);
    assertThat(use.meanUse()).hasSeconds(2);
  }
}
