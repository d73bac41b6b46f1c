package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ProgressTest extends StartedFixture {
  private final List<Progress> events = new ArrayList<>();

  @Test
  void eachPageOfALoadIsReportedAgainstTheEstimate() {
    run(
        intoTarget(run -> run.load(List.of(FakeTable.of("people", 6)), LoadMode.KEEP, 3))
            .onProgress(events::add));

    assertThat(events).map(Progress::rows).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(events)
        .extracting(Progress::pipeline, Progress::table, Progress::expectedRows)
        .containsOnly(tuple("test", "people", OptionalLong.of(6)));
  }

  @Test
  void aStreamReportsItsRejectsAndNoEstimate() {
    run(
        intoTarget(feed.unit(person(1), People.bad(2)))
            .continueOnErrors(1)
            .onProgress(events::add));

    assertThat(events)
        .extracting(Progress::rejected, Progress::expectedRows)
        .containsExactly(tuple(0L, OptionalLong.empty()), tuple(1L, OptionalLong.empty()));
  }

  @Test
  void rateAndTimeLeftFollowFromTheEstimateUntilItProvesTooLow() {
    Progress quarter =
        new Progress("test", "people", 250, OptionalLong.of(1000), 0, Duration.ofSeconds(5));
    Progress beyond =
        new Progress("test", "people", 1200, OptionalLong.of(1000), 0, Duration.ofSeconds(5));

    assertThat(quarter.rowsPerSecond()).isEqualTo(50);
    assertThat(quarter.fraction()).hasValue(0.25);
    assertThat(quarter.timeLeft()).hasValue(Duration.ofSeconds(15));
    assertThat(beyond.fraction()).isEmpty();
    assertThat(beyond.timeLeft()).isEmpty();
  }

  @Test
  void aFollowingPipelineShowsItsProgressSinceItLastCaughtUp() {
    AtomicReference<Pipeline> self = new AtomicReference<>();
    List<Long> seen = new CopyOnWriteArrayList<>();
    feed.unit(person(1), person(2));
    Pipeline pipeline =
        build(
            intoTarget(capture)
                .onProgress(page -> seen.add(self.get().progress().orElseThrow().rows())));
    self.set(pipeline);
    pipeline.start();
    until(() -> pipeline.rowsSent() == 2 && pipeline.progress().isEmpty());

    feed.unit(person(3));
    until(() -> pipeline.rowsSent() == 3 && pipeline.progress().isEmpty());

    assertThat(seen).containsExactly(1L, 2L, 1L);
  }

  @Test
  void aFailingListenerCostsNoRow() {
    run(
        intoTarget(feed.unit(person(1), person(2)))
            .onProgress(
                progress -> {
                  throw new IllegalStateException();
                }));

    assertThat(target.keys()).containsExactly(1, 2);
  }
}
