package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.PipelineStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;

/** Closes the pipelines that a test has built, before the check for threads left behind. */
abstract class StartedFixture extends PipelineFixture {
  static final Schedule OFTEN = Schedule.every(Duration.ofMillis(5));
  static final Schedule YEARLY = Schedule.every(Duration.ofDays(365));

  final Capture capture = new Capture(feed);
  final AtomicInteger runs = new AtomicInteger();
  private final List<Pipeline> built = new ArrayList<>();

  @AfterEach
  void closePipelines() {
    built.forEach(Pipeline::close);
  }

  /** A cron schedule that does not tick during a test. */
  static Schedule distant() {
    return Schedule.quartz("0 0 0 1 1 ? 2099");
  }

  Pipeline build(PipelineBuilder builder) {
    Pipeline pipeline = builder.lease(Duration.ofSeconds(1)).build();
    built.add(pipeline);
    return pipeline;
  }

  Pipeline start(PipelineBuilder builder) {
    Pipeline pipeline = build(builder);
    pipeline.start();
    return pipeline;
  }

  PipelineBuilder job(Runnable job) {
    return Pipeline.named("test").job(job).state(target.store).retry(3, Duration.ofMillis(1));
  }

  PipelineBuilder counting() {
    return job(runs::incrementAndGet);
  }

  static void untilIn(State state, Pipeline pipeline) {
    until(() -> pipeline.status().state() == state);
  }

  void untilTargetHas(Object... keys) {
    until(() -> target.keys().equals(List.of(keys)));
  }

  /** Waits until a pipeline has run so often in all, and has nothing to do for an hour. */
  void untilRestingAfter(int count, Pipeline pipeline) {
    Instant later = Instant.now().plusSeconds(3600);
    until(
        () ->
            runs.get() >= count && pipeline.status().nextRun().filter(later::isBefore).isPresent());
    assertThat(runs).hasValue(count);
  }
}
