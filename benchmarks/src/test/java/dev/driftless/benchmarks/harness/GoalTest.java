package dev.driftless.benchmarks.harness;

import static dev.driftless.benchmarks.harness.Goal.Kind.CPU_AT_MOST;
import static dev.driftless.benchmarks.harness.Goal.Kind.SPEED_AT_LEAST;
import static dev.driftless.benchmarks.harness.Goal.Kind.TIME_AT_MOST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.benchmarks.harness.Goal.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class GoalTest {
  private final Map<String, Result> results =
      Map.of(
          "own", result("own", 1, 9, 1, 2),
          "fast", result("fast", 4, 5, 3),
          "slow", result("slow", 1, 8));

  @Test
  void comparesMediansWithTheFastestPeer() {
    assertThat(judge(SPEED_AT_LEAST, 2, "slow", "fast")).contains(new Verdict(2, "fast", true));
    assertThat(judge(SPEED_AT_LEAST, 3, "slow", "fast")).contains(new Verdict(2, "fast", false));
    assertThat(judge(TIME_AT_MOST, 0.5, "fast")).contains(new Verdict(0.5, "fast", true));
    assertThat(judge(TIME_AT_MOST, 0.4, "fast")).contains(new Verdict(0.5, "fast", false));
    assertThat(judge(CPU_AT_MOST, 0.5, "slow", "fast")).contains(new Verdict(0.25, "fast", true));
  }

  @Test
  void givesNoVerdictWhileAPeerIsMissing() {
    assertThat(judge(SPEED_AT_LEAST, 1, "slow", "absent")).isEmpty();
  }

  private Optional<Verdict> judge(Goal.Kind kind, double bound, String... peers) {
    List<Contestant> others = Arrays.stream(peers).<Contestant>map(Named::new).toList();
    return new Goal(kind, bound, new Named("own"), others).judge(results);
  }

  private static Result result(String name, double cpu, double... seconds) {
    return new Result(
        name, Arrays.stream(seconds).mapToObj(s -> new Measurement(s, s + 1, cpu, 0)).toList());
  }
}
