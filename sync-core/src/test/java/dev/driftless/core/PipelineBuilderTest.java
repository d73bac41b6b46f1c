package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.mockito.Mockito.mock;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PipelineBuilderTest extends PipelineFixture {
  private final PipelineBuilder builder = Pipeline.named("sales");

  @Test
  void aNameMustBeShortAndPrintable() {
    for (String name : List.of("", " ", "a\nb", "x".repeat(101))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Pipeline.named(name))
          .withMessageContaining("1 to 100");
    }
  }

  @Test
  void aMissingSourceOrDestinationIsNamed() {
    assertThatIllegalStateException()
        .isThrownBy(builder::build)
        .withMessage("Pipeline sales needs from(...)");
    assertThatIllegalStateException()
        .isThrownBy(builder.from(feed)::build)
        .withMessageContaining("needs to(...)");
  }

  @Test
  void aSecondSourceDestinationOrProbeIsRefused() {
    builder.from(feed).to(target).when(() -> 1);

    assertThatIllegalStateException()
        .isThrownBy(() -> builder.from(feed))
        .withMessageContaining("source already");
    assertThatIllegalStateException()
        .isThrownBy(() -> builder.toRows(row -> {}))
        .withMessageContaining("destination already");
    assertThatIllegalStateException()
        .isThrownBy(() -> builder.when(() -> 2))
        .withMessageContaining("probe already");
  }

  @Test
  void stateNeedsAStore() {
    assertThatIllegalStateException()
        .isThrownBy(builder.from(feed).toRows(row -> {})::build)
        .withMessageContaining("StateStore.directory");
  }

  @Test
  void aStatelessDetectorNeedsAStoreOnlyForAProbeOrStoredRejects() {
    try (Pipeline pipeline = builder.from(mock(ChangeDetector.class)).toRows(row -> {}).build()) {
      assertThat(pipeline.runOnce().outcome()).isEqualTo(SyncReport.Outcome.COMPLETED);
      assertThatIllegalStateException()
          .isThrownBy(pipeline::rejects)
          .withMessageContaining("no state store");
    }
    assertThatIllegalStateException()
        .isThrownBy(builder.when(() -> 1)::build)
        .withMessageContaining("StateStore.directory");
  }

  @Test
  void aSecondStoreBesideTheTargetsOwnIsRefused() {
    assertThatIllegalStateException()
        .isThrownBy(builder.from(feed).to(target).state(target.store)::build)
        .withMessageContaining("Remove state(...)");
  }

  @Test
  void aBadSettingIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.continueOnErrors(-1))
        .withMessageContaining("continueOnErrors");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.pageSize(0, 1))
        .withMessageContaining("pageRows");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.pageSize(1, 0))
        .withMessageContaining("pageBytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.retry(0, Duration.ofSeconds(1)))
        .withMessageContaining("retry");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.lease(Duration.ofMillis(999)))
        .withMessageContaining("lease");
  }

  @Test
  void aNullRuleIsRefusedInsteadOfLettingDataThrough() {
    assertThatNullPointerException()
        .isThrownBy(() -> builder.table("people", t -> t.mask("name", null)));
    assertThatNullPointerException().isThrownBy(() -> builder.table("people", t -> t.filter(null)));
    assertThatNullPointerException().isThrownBy(() -> builder.table("people", t -> t.map(null)));
  }
}
