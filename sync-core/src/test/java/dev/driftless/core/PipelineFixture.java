package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A target, and the check that no run leaves a thread or a unit behind. */
abstract class PipelineFixture {
  @TempDir Path folder;
  FakeTarget target;
  final Feed feed = new Feed();

  @BeforeEach
  void createTarget() {
    target = new FakeTarget(folder);
  }

  @AfterEach
  void nothingIsLeftOpen() {
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.startsWith("driftless-"));
    assertThat(target.openUnits).hasValue(0);
  }

  /** One row a page, and three quick attempts. */
  static PipelineBuilder from(ChangeDetector detector) {
    return Pipeline.named("test")
        .from(detector)
        .pageSize(1, 1 << 20)
        .retry(3, Duration.ofMillis(1));
  }

  PipelineBuilder intoTarget(ChangeDetector detector) {
    return from(detector).to(target);
  }

  /** Gets the first run's record of its strategy out of the way of a test that counts commits. */
  void recordStrategy() {
    run(intoTarget(run -> {}));
  }

  static ChangeDetector streaming(ChangeStream stream) {
    return run -> run.deliver(stream);
  }

  static ChangeDetector loading(LoadMode mode, TableLoad... tables) {
    return run -> run.load(List.of(tables), mode, 1);
  }

  static SyncReport run(PipelineBuilder builder) {
    try (Pipeline pipeline = builder.build()) {
      return pipeline.runOnce();
    }
  }

  static SyncException failure(PipelineBuilder builder) {
    try (Pipeline pipeline = builder.build()) {
      return failure(pipeline::runOnce);
    }
  }

  static SyncException failure(Runnable work) {
    SyncException failure = catchThrowableOfType(SyncException.class, work::run);
    assertThat(failure).as("the failure of the run").isNotNull();
    return failure;
  }

  /** Throws at the calls with these numbers, from 1. */
  static Runnable failingAt(RuntimeException fault, Integer... calls) {
    AtomicInteger count = new AtomicInteger();
    return () -> {
      if (List.of(calls).contains(count.incrementAndGet())) {
        throw fault;
      }
    };
  }

  /** Waits for another thread. The limit only ends a test that would hang. */
  static void until(Supplier<Boolean> condition) {
    await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofMinutes(1))
        .until(condition::get);
  }
}
