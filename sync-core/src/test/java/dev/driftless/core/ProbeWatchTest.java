package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.PipelineStatus.State;
import dev.driftless.core.SyncReport.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeWatchTest extends StartedFixture {
  private final AtomicInteger version = new AtomicInteger();
  private final AtomicInteger looks = new AtomicInteger();
  private final Probe probe =
      () -> {
        looks.incrementAndGet();
        return version.get();
      };

  private static ProbeStatus status(Pipeline pipeline) {
    return pipeline.status().probe().orElseThrow();
  }

  @Test
  void atEachTickAJobRunsOnlyIfTheValueHasChanged() {
    Pipeline pipeline = start(counting().when(probe).schedule(OFTEN));
    until(() -> looks.get() >= 3);
    assertThat(runs).hasValue(1);
    version.set(7);
    int seen = looks.get();
    until(() -> looks.get() >= seen + 3);
    assertThat(runs).hasValue(2);
    assertThat(status(pipeline).value()).containsExactly(7);
    assertThat(status(pipeline).lastProbe()).isPresent();
  }

  @Test
  void withoutAScheduleTheProbesIntervalCounts() {
    untilRestingAfter(1, start(counting().when(probe.every(Duration.ofDays(1)))));
    assertThat(probe.timing().interval()).hasSeconds(30);
  }

  @Test
  void aFailedRunFiresAgainWithinFiveMinutes() {
    Pipeline pipeline =
        start(job(failingAt(new SyncException("broke"), 1)).when(probe.every(Duration.ofDays(1))));
    until(
        () ->
            pipeline
                .status()
                .nextRun()
                .filter(Instant.now().plusSeconds(120)::isBefore)
                .isPresent());
    assertThat(pipeline.status().nextRun().orElseThrow()).isBefore(Instant.now().plusSeconds(301));
    assertThat(pipeline.status().state()).isEqualTo(State.FAILING);
    pipeline.resume();
    untilIn(State.WAITING, pipeline);
    assertThat(looks).hasValue(2);
  }

  @Test
  void theBackOffDoubles() {
    assertThat(
            IntStream.of(1, 2, 3, 4, 5, 1000)
                .mapToObj(n -> Background.backOff(Duration.ofSeconds(30), n).toSeconds()))
        .containsExactly(30L, 60L, 120L, 240L, 300L, 300L);
  }

  @Test
  void errorsAreCountedUntilAnObservationSucceeds() {
    Runnable faults = failingAt(new IllegalStateException("no table"), 1, 2);
    Pipeline pipeline =
        build(
            counting()
                .when(
                    () -> {
                      faults.run();
                      return 1;
                    }));
    failure(pipeline::runOnce);
    failure(pipeline::runOnce);
    assertThat(status(pipeline).health()).isEqualTo(ProbeStatus.Health.FAILING);
    assertThat(status(pipeline).consecutiveErrors()).isEqualTo(2);
    assertThat(status(pipeline).lastError().orElseThrow()).contains("no table");
    pipeline.runOnce();
    assertThat(status(pipeline).health()).isEqualTo(ProbeStatus.Health.HEALTHY);
    assertThat(status(pipeline).consecutiveErrors()).isZero();
  }

  private final Probe hanging =
      () -> {
        looks.incrementAndGet();
        new CountDownLatch(1).await();
        return 1;
      };

  @Test
  void aProbeThatRunsOutOfTimeIsNotResponding() {
    Pipeline pipeline = build(counting().when(hanging.timeout(Duration.ofMillis(20))));
    assertThat(failure(pipeline::runOnce)).hasMessageContaining("no answer");
    assertThat(status(pipeline).health()).isEqualTo(ProbeStatus.Health.NOT_RESPONDING);
    assertThat(runs).hasValue(0);
  }

  @Test
  void closingDoesNotWaitForAProbesTimeout() {
    Pipeline pipeline = start(counting().when(hanging.every(Duration.ofDays(1))));
    until(() -> looks.get() == 1);
    pipeline.close();
    assertThat(status(pipeline).consecutiveErrors()).isZero();
  }

  @Test
  void theTimeoutMustBeShorterThanTheInterval() {
    Probe slow = probe.timeout(Duration.ofSeconds(30));
    assertThatThrownBy(() -> counting().when(slow)).hasMessageContaining("shorter");
    assertThatThrownBy(() -> slow.every(Duration.ofSeconds(5))).hasMessageContaining("shorter");
    assertThat(slow.every(Duration.ofMinutes(1)).timing().timeout()).hasSeconds(30);
  }

  @ParameterizedTest
  @CsvSource({"12:59,13:00", "13:00,13:00", "15:00,15:00", "20:59,20:59", "21:00,13:00"})
  void aWindowCrossesMidnightInItsZone(LocalTime utc, LocalTime opens) {
    Instant now = LocalDate.EPOCH.atTime(utc).toInstant(ZoneOffset.UTC);
    ProbeTiming night =
        probe.between(LocalTime.of(22, 0), LocalTime.of(6, 0), ZoneId.of("Asia/Tokyo")).timing();
    assertThat(night.nextOpen(now))
        .isEqualTo(
            LocalDate.EPOCH
                .plusDays(opens.isBefore(utc) ? 1 : 0)
                .atTime(opens)
                .toInstant(ZoneOffset.UTC));
  }

  @Test
  void outsideItsWindowOnlyATestAsksTheSource() {
    LocalTime now = LocalTime.now(ZoneOffset.UTC);
    Probe later = probe.between(now.plusHours(2), now.plusHours(3), ZoneOffset.UTC);
    Pipeline pipeline = start(intoTarget(capture).when(later));
    assertThat(pipeline.runOnce().outcome()).isEqualTo(Outcome.OUTSIDE_WINDOW);
    untilRestingAfter(0, pipeline);
    assertThat(pipeline.status().backlog()).isEmpty();
    assertThat(looks).hasValue(0);
    assertThat(later.test().value()).containsExactly(0);
  }

  @Test
  void eightValuesAreTheLimit() {
    Probe eight = () -> Collections.nCopies(8, 1);
    Probe nine = () -> Collections.nCopies(9, 1);
    assertThat(eight.test().value()).hasSize(8);
    assertThat(failure(counting().when(nine))).hasMessageContaining("the limit is 8");
  }

  @Test
  void aDetectorCanAskForARunThatTheProbeWouldNotFire() {
    ChangeDetector doubting =
        run -> run.dueAgain(Instant.now().plusSeconds(runs.incrementAndGet() == 1 ? -1 : 3600));
    Pipeline pipeline = build(intoTarget(doubting).when(probe));
    assertThat(IntStream.range(0, 3).mapToObj(i -> pipeline.runOnce().outcome()))
        .containsExactly(Outcome.COMPLETED, Outcome.COMPLETED, Outcome.UNCHANGED);
  }

  @Test
  void aTestGivesValueTimeAndFindings() {
    ProbeResult result =
        new Probe() {
          @Override
          public Object observe() {
            return Arrays.asList(3, null);
          }

          @Override
          public List<String> findings() {
            return List.of("No index");
          }
        }.every(Duration.ofMinutes(1)).test();
    assertThat(result.value()).containsExactly(3, null);
    assertThat(result.elapsed()).isPositive();
    assertThat(result.findings())
        .hasSize(2)
        .contains("No index")
        .anyMatch(text -> text.contains("NULL"));
  }
}
