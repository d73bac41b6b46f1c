package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoppingTest extends PipelineFixture {
  private static final Duration LONG = Duration.ofSeconds(30);

  private final ChangeDetector endless =
      streaming(
          (from, sink) -> {
            sink.write(person(1));
            sink.commit(Checkpoint.of(1, "0"));
            Stream.generate(() -> person(2)).forEach(sink::write);
          });

  @Test
  void closeEndsARunAndRollsBackItsOpenUnit() throws Exception {
    Pipeline pipeline = intoTarget(endless).build();
    BackgroundRun run = new BackgroundRun(pipeline);
    until(() -> target.batches.size() > 1);
    pipeline.close();

    nothingIsLeftOpen();
    assertThat(run.failure()).hasMessageContaining("It was closed");
    assertThat(target.keys()).containsExactly(1);
    assertThatIllegalStateException()
        .isThrownBy(pipeline::runOnce)
        .withMessage("Pipeline test is closed");
  }

  @Test
  void aListenerCanCloseItsOwnPipeline() {
    AtomicReference<Pipeline> pipeline = new AtomicReference<>();
    pipeline.set(
        intoTarget(feed.unit(person(1))).onProgress(progress -> pipeline.get().close()).build());

    assertThat(failure(pipeline.get()::runOnce)).hasMessageContaining("It was closed");
    assertThat(target.keys()).isEmpty();
  }

  @Test
  void aRunFromWithinTheRunIsRefusedInsteadOfDeadlocking() {
    AtomicReference<Pipeline> pipeline = new AtomicReference<>();
    target.beforeWrite = batch -> pipeline.get().runOnce();
    pipeline.set(intoTarget(feed.unit(person(1))).build());

    assertThat(failure(pipeline.get()::runOnce)).hasMessageContaining("within its own run");
  }

  @Test
  void closeEndsARunBetweenAttempts() throws Exception {
    AtomicInteger attempts = new AtomicInteger();
    Pipeline pipeline =
        intoTarget(
                run -> {
                  throw new PassingFault("down " + attempts.incrementAndGet());
                })
            .retry(100, LONG)
            .build();
    BackgroundRun run = new BackgroundRun(pipeline);
    until(() -> attempts.get() > 0);
    pipeline.close();

    assertThat(run.failure()).hasMessageContaining("It was closed");
  }

  @Test
  void closeStopsResendsToATransport() throws Exception {
    AtomicInteger sends = new AtomicInteger();
    Pipeline pipeline =
        from(feed.unit(person(1)))
            .state(target.store)
            .retry(100, LONG)
            .to(
                batch -> {
                  throw new IOException("down " + sends.incrementAndGet());
                })
            .build();
    BackgroundRun run = new BackgroundRun(pipeline);
    until(() -> sends.get() > 0);
    pipeline.close();

    assertThat(run.failure()).hasMessageContaining("It was closed");
    assertThat(sends).hasValue(1);
  }

  @Test
  void anInterruptEndsARunAndIsKeptForTheCaller() throws Exception {
    AtomicBoolean finishedUndisturbed = new AtomicBoolean();
    target.finish = () -> finishedUndisturbed.set(!Thread.currentThread().isInterrupted());
    try (Pipeline pipeline = intoTarget(endless).build()) {
      BackgroundRun run = new BackgroundRun(pipeline);
      until(() -> target.batches.size() > 1);
      run.thread.interrupt();

      assertThat(run.failure()).hasMessageContaining("It was interrupted");
      assertThat(run.endedInterrupted()).isTrue();
    }
    assertThat(finishedUndisturbed).isTrue();
    assertThat(target.keys()).containsExactly(1);
    assertThat(run(intoTarget(feed)).outcome()).isEqualTo(SyncReport.Outcome.COMPLETED);
  }

  @Test
  void anInterruptEndsARunBetweenAttempts() throws Exception {
    ChangeDetector source =
        run -> {
          Thread.currentThread().interrupt();
          throw new PassingFault("down");
        };
    try (Pipeline pipeline = intoTarget(source).retry(100, LONG).build()) {
      BackgroundRun run = new BackgroundRun(pipeline);

      assertThat(run.failure()).hasMessageContaining("It was interrupted");
      assertThat(run.endedInterrupted()).isTrue();
    }
  }
}
