package dev.driftless.benchmarks.harness;

import static dev.driftless.benchmarks.harness.Limit.Side.AT_LEAST;
import static dev.driftless.benchmarks.harness.Limit.Side.AT_MOST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.benchmarks.child.Figure;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LimitTest {
  private final Contestant own = new Named("own");
  private final Map<String, Result> results =
      Map.of("own", result("own", 9, 1, 2), "peer", result("peer", 8));

  @Test
  void measuresAMedianAloneOrAsARatioToAPeerThatHasRun() {
    assertThat(new Limit(Figure.P50, AT_MOST, 1, own, null).measure(results)).contains(2.0);
    assertThat(new Limit(Figure.P50, AT_MOST, 1, own, new Named("peer")).measure(results))
        .contains(0.25);
    assertThat(new Limit(Figure.P50, AT_MOST, 1, own, new Named("absent")).measure(results))
        .isEmpty();
  }

  @Test
  void isMetOnlyOnItsSideOfTheBound() {
    assertThat(new Limit(Figure.P50, AT_MOST, 2, own, null).isMetBy(2)).isTrue();
    assertThat(new Limit(Figure.P50, AT_MOST, 2, own, null).isMetBy(3)).isFalse();
    assertThat(new Limit(Figure.P50, AT_LEAST, 2, own, null).isMetBy(3)).isTrue();
    assertThat(new Limit(Figure.P50, AT_LEAST, 2, own, null).isMetBy(1)).isFalse();
  }

  private static Result result(String name, double... values) {
    return new Result(
        name,
        Arrays.stream(values)
            .mapToObj(v -> new Measurement(1, 1, 1, 0, Map.of(Figure.P50, v)))
            .toList());
  }
}
