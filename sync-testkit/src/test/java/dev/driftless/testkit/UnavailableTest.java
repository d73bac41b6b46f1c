package dev.driftless.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

class UnavailableTest {
  private static final String REASON = "no such server";

  private final List<String> printed = new ArrayList<>();

  @Test
  void skipsOutsideCi() {
    assertThat(Unavailable.because(REASON, null, printed::add))
        .isInstanceOf(TestAbortedException.class)
        .hasMessage(REASON);
    assertThat(printed).containsExactly("Skipping tests: no such server");
  }

  @Test
  void failsInCi() {
    assertThat(Unavailable.because(REASON, "true", printed::add))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(REASON);
  }
}
