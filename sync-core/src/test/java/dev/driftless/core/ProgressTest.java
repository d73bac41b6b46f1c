package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ProgressTest extends PipelineFixture {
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
