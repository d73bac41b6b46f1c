package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProbeTest extends PipelineFixture {
  private SyncReport.Outcome observing(Object value, ChangeDetector detector) {
    return run(intoTarget(detector).when(() -> value)).outcome();
  }

  @Test
  void aPipelineRunsAtFirstAndWheneverTheValueDiffers() {
    List<Object> values = Arrays.asList(null, "", List.of("ab", "c"), List.of("a", "bc"), 1, null);
    for (Object value : values) {
      assertThat(observing(value, feed)).isEqualTo(SyncReport.Outcome.COMPLETED);
      assertThat(observing(value, feed)).isEqualTo(SyncReport.Outcome.UNCHANGED);
    }
    assertThat(feed.readFrom).hasSameSizeAs(values);
  }

  @Test
  void aChangeDuringARunFiresTheNext() {
    AtomicInteger version = new AtomicInteger();
    run(intoTarget(run -> version.incrementAndGet()).when(version::get));

    assertThat(observing(version.get(), feed)).isEqualTo(SyncReport.Outcome.COMPLETED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"old", "new"})
  void aFailedRunIsFollowedByAnotherWhateverTheValue(String next) {
    observing("old", feed);
    failure(
        () ->
            observing(
                "new",
                run -> {
                  throw new SyncException("source broke");
                }));

    assertThat(observing(next, feed)).isEqualTo(SyncReport.Outcome.COMPLETED);
  }

  @Test
  void aChangeBehindAResumedLoadStillArrives() {
    FakeTable source = FakeTable.of("people", 4);
    ChangeDetector load = loading(LoadMode.KEEP, source);
    Runnable once = failingAt(new SyncException("source broke"), 2);
    source.beforeRead = first -> once.run();
    failure(() -> observing(1, load));

    source.rows = source.rows.stream().map(row -> row.with("name", "changed")).toList();
    observing(2, load);
    observing(2, load);

    assertThat(target.table("people").values()).containsOnly("changed");
    assertThat(observing(2, load)).isEqualTo(SyncReport.Outcome.UNCHANGED);
  }
}
