package dev.driftless.core.metrics;

import dev.driftless.core.Backlog;
import dev.driftless.core.ConnectionUse;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineStatus;
import dev.driftless.core.ProbeStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a pipeline's {@link PipelineStatus} as meters named {@code driftless.*}, with the tag
 * {@code pipeline}. A value that is not known is NaN.
 *
 * <p>The status is read when a registry asks, and then serves for a second, so one scrape costs one
 * look at the databases. Thread-safe. Closing it removes its meters, and leaves the pipeline open.
 */
public final class PipelineMetrics implements MeterBinder, AutoCloseable {
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Pipeline pipeline;
  private final Tags tags;
  private final Queue<Runnable> removals = new ConcurrentLinkedQueue<>();
  private @Nullable PipelineStatus last;
  private long readAt;

  public PipelineMetrics(Pipeline pipeline) {
    this.pipeline = pipeline;
    this.tags = Tags.of("pipeline", pipeline.name());
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    List<Meter> meters = new ArrayList<>();
    meters.add(
        FunctionCounter.builder("driftless.rows.sent", pipeline, Pipeline::rowsSent)
            .description("Rows written and deleted by this host")
            .tags(tags)
            .register(registry));
    for (PipelineStatus.State state : PipelineStatus.State.values()) {
      meters.add(
          gauge(
                  "state",
                  "1 for the state that the pipeline is in",
                  status -> status.state() == state ? 1 : 0)
              .tag("state", state.name().toLowerCase(Locale.ROOT))
              .register(registry));
    }
    Stream.of(
            gauge(
                "backlog",
                "Changes that wait in the source",
                status -> known(status.backlog().map(Backlog::changes))),
            gauge(
                    "lag",
                    "The age of the oldest change that waits",
                    status -> seconds(status.backlog().flatMap(Backlog::lag)))
                .baseUnit("seconds"),
            gauge(
                "rejects",
                "Stored rejects",
                status ->
                    status.rejects().isPresent()
                        ? (double) status.rejects().getAsLong()
                        : Double.NaN),
            gauge(
                    "last.batch.age",
                    "The time since this host last delivered rows",
                    status ->
                        seconds(status.lastBatch().map(at -> Duration.between(at, Instant.now()))))
                .baseUnit("seconds"),
            gauge(
                "probe.errors",
                "The probe's consecutive errors",
                status -> known(status.probe().map(ProbeStatus::consecutiveErrors))))
        .forEach(gauge -> meters.add(gauge.register(registry)));
    meters.add(
        timer("wait", "Waiting for the databases' connections", ConnectionUse::waited)
            .register(registry));
    meters.add(
        timer("use", "Holding the databases' connections", ConnectionUse::used).register(registry));
    removals.add(() -> meters.forEach(registry::remove));
  }

  private Gauge.Builder<PipelineMetrics> gauge(
      String name, String description, ToDoubleFunction<PipelineStatus> value) {
    // The strong reference also keeps the counter and timers alive, which Micrometer holds weakly.
    return Gauge.builder("driftless." + name, this, self -> value.applyAsDouble(self.status()))
        .description(description)
        .tags(tags)
        .strongReference(true);
  }

  private FunctionTimer.Builder<PipelineMetrics> timer(
      String name, String description, Function<ConnectionUse, Duration> time) {
    return FunctionTimer.builder(
            "driftless.connections." + name,
            this,
            self -> self.status().connections().borrowed(),
            self -> seconds(Optional.of(time.apply(self.status().connections()))),
            TimeUnit.SECONDS)
        .description(description)
        .tags(tags);
  }

  private static double known(Optional<? extends Number> value) {
    return value.map(Number::doubleValue).orElse(Double.NaN);
  }

  private static double seconds(Optional<Duration> time) {
    return known(time.map(span -> span.getSeconds() + span.getNano() / 1e9));
  }

  private synchronized PipelineStatus status() {
    if (last == null || System.nanoTime() - readAt > FRESH_NANOS) {
      last = pipeline.status();
      readAt = System.nanoTime();
    }
    return last;
  }

  @Override
  public void close() {
    for (Runnable removal = removals.poll(); removal != null; removal = removals.poll()) {
      removal.run();
    }
  }
}
