package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.metrics.PipelineMetrics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class PipelineMetricsTest extends StartedFixture {
  private final MeterRegistry registry = new SimpleMeterRegistry();

  @Test
  void theMetersGiveTheStatus() {
    feed.unit(person(1), People.bad(2), person(3), People.bad(4));
    Pipeline pipeline = build(intoTarget(capture).continueOnErrors(2));
    new PipelineMetrics(pipeline).bindTo(registry);
    pipeline.runOnce();
    pipeline.pause();
    feed.unit(person(5));

    assertThat(
            registry.get("driftless.rows.sent").tag("pipeline", "test").functionCounter().count())
        .isEqualTo(2);
    assertThat(gauge("rejects")).isEqualTo(2);
    assertThat(gauge("backlog")).isOne();
    assertThat(gauge("lag")).isNaN();
    assertThat(gauge("last.batch.age")).isBetween(0.0, 600.0);
    assertThat(registry.get("driftless.state").gauges())
        .filteredOn(state -> state.value() == 1)
        .map(state -> state.getId().getTag("state"))
        .containsExactly("paused");

    pipeline.resume();
    pipeline.runOnce();
    until(() -> gauge("backlog") == 0);
    assertThat(pipeline.firstRejects(1)).map(Reject::table).containsExactly("people");
  }

  @Test
  void aFailingProbeIsCounted() {
    Pipeline pipeline =
        build(
            counting()
                .when(
                    () -> {
                      throw new IllegalStateException();
                    }));
    new PipelineMetrics(pipeline).bindTo(registry);
    failure(pipeline::runOnce);

    assertThat(gauge("probe.errors")).isOne();
  }

  @Test
  void closingMakesRoomForANewPipelineOfTheSameName() {
    Pipeline first = build(intoTarget(feed.unit(person(1))));
    try (PipelineMetrics metrics = new PipelineMetrics(first)) {
      metrics.bindTo(registry);
      first.close();
      assertThat(registry.get("driftless.state").tag("state", "closed").gauges())
          .map(Gauge::value)
          .containsExactly(1.0);
    }

    assertThat(registry.getMeters()).isEmpty();
  }

  private double gauge(String name) {
    return registry.get("driftless." + name).tag("pipeline", "test").gauge().value();
  }
}
