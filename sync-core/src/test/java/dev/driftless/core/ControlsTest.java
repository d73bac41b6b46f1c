package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.PipelineStatus.State;
import dev.driftless.core.SyncReport.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ControlsTest extends StartedFixture {
  @Test
  void aPauseHoldsAcrossARestartAndLosesNothing() {
    Pipeline first = start(intoTarget(capture));
    untilIn(State.RUNNING, first);
    until(() -> capture.installed);
    first.pause();
    feed.unit(person(1));
    first.close();
    Pipeline second = start(intoTarget(capture));
    assertThat(second.runOnce().outcome()).isEqualTo(Outcome.PAUSED);
    assertThat(second.status().state()).isEqualTo(State.PAUSED);
    assertThat(second.status().nextRun()).isEmpty();
    assertThat(target.keys()).isEmpty();
    assertThat(capture.installed).isTrue();
    second.resume();
    untilTargetHas(1);
  }

  @Test
  void disablingRemovesTheCaptureUntilItIsEnabledAfterARestart() {
    Pipeline first = start(intoTarget(capture));
    until(() -> capture.installed);
    first.disable();
    first.close();
    Pipeline second = build(intoTarget(capture));
    assertThat(second.runOnce().outcome()).isEqualTo(Outcome.DISABLED);
    assertThat(capture.installed).isFalse();
    second.enable();
    assertThat(capture.installed).isTrue();
    assertThat(second.runOnce().outcome()).isEqualTo(Outcome.COMPLETED);
  }

  @Test
  void everyControlReachesTheHostThatRuns() {
    start(intoTarget(capture));
    until(() -> capture.installed);
    Pipeline other = build(intoTarget(capture));
    other.resend();
    until(() -> capture.resends == 1);
    other.pause();
    until(() -> other.runOnce().outcome() == Outcome.PAUSED);
    feed.unit(person(1));
    other.resume();
    untilTargetHas(1);
    other.disable();
    assertThat(capture.installed).isFalse();
    feed.unit(person(2));
    other.enable();
    untilTargetHas(1, 2);
  }

  private Pipeline startedWithListener(Consumer<Pipeline> control) {
    AtomicReference<Pipeline> self = new AtomicReference<>();
    AtomicBoolean called = new AtomicBoolean();
    feed.unit(person(1));
    self.set(
        build(
            intoTarget(capture)
                .onProgress(
                    progress -> {
                      if (!called.getAndSet(true)) {
                        control.accept(self.get());
                        runs.incrementAndGet();
                      }
                    })));
    self.get().start();
    until(() -> runs.get() == 1);
    return self.get();
  }

  @Test
  void aListenerCanPause() {
    Pipeline pipeline = startedWithListener(Pipeline::pause);
    assertThat(pipeline.runOnce().outcome()).isEqualTo(Outcome.PAUSED);
    assertThat(target.keys()).isEmpty();
    pipeline.resume();
    untilTargetHas(1);
  }

  @Test
  void aListenerCanDisable() {
    Pipeline pipeline = startedWithListener(Pipeline::disable);
    until(() -> !capture.installed);
    assertThat(pipeline.status().state()).isEqualTo(State.DISABLED);
  }

  @Test
  void aListenerCanEnableResumeAndResend() {
    startedWithListener(
        pipeline -> {
          pipeline.enable();
          pipeline.resume();
          pipeline.resend();
        });
    untilTargetHas(1);
    assertThat(capture.resends).isEqualTo(1);
  }

  @Test
  void aListenerCanClose() {
    Pipeline pipeline = startedWithListener(Pipeline::close);
    pipeline.close();
    assertThat(pipeline.status().state()).isEqualTo(State.CLOSED);
    assertThat(target.keys()).isEmpty();
    assertThat(capture.installed).isTrue();
    assertThatThrownBy(pipeline::resume).hasMessageContaining("closed");
    assertThatThrownBy(pipeline::start).hasMessageContaining("closed");
  }

  @Test
  void noOrderIsLostAmongThreadsAndHosts() {
    List<Pipeline> hosts = List.of(start(intoTarget(capture)), build(intoTarget(capture)));
    IntStream.range(0, 4)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () -> {
                      for (int round = 0; round < 5; round++) {
                        hosts.get(i % 2).pause();
                        hosts.get(i % 2).resend();
                        hosts.get(i % 2).resume();
                      }
                    },
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    until(() -> capture.resends >= 20);
    assertThat(capture.resends).isEqualTo(20);
  }

  @Test
  void aResendOutlivesARestartAndOverridesTheProbe() {
    feed.unit(person(1));
    run(intoTarget(feed).when(() -> 1));
    build(intoTarget(feed)).resend();
    assertThat(run(intoTarget(feed).when(() -> 1)).written()).isEqualTo(1);
    assertThat(run(intoTarget(feed)).written()).isZero();
  }

  @Test
  void aReloadCountsForItsTableAloneAndKeepsACapturesPlace() {
    feed.unit(person(1));
    Pipeline pipeline = build(intoTarget(capture));
    pipeline.runOnce();
    pipeline.reload("pets");
    pipeline.reload("people");
    assertThat(pipeline.runOnce().written()).isZero();
    assertThat(capture.resends).isEqualTo(1);
    assertThatThrownBy(() -> pipeline.reload("cars")).hasMessageContaining("cars");
  }

  @Test
  void anotherStrategyNeedsTheOldOneDisabledAndThenStartsOver() {
    feed.unit(person(1));
    Pipeline old = build(intoTarget(capture));
    old.runOnce();
    Pipeline next = build(intoTarget(feed));
    assertThat(failure(next::runOnce)).hasMessageContainingAll("a capture", "disable()");
    assertThat(failure(next::disable)).hasMessageContaining("only it can remove");
    old.disable();
    next.enable();
    assertThat(next.runOnce().written()).isEqualTo(1);
  }
}
