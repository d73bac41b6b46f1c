package dev.driftless.benchmarks.child;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TimingsTest {
  @Test
  void givesPercentilesInMillisecondsByNearestRank() {
    Timings timings = new Timings();
    for (long millis = 200; millis > 0; millis--) {
      timings.add(millis * 1_000_000);
    }
    assertThat(timings.percentile(50)).isEqualTo(100);
    assertThat(timings.percentile(99)).isEqualTo(198);
  }
}
