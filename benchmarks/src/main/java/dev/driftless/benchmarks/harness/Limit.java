package dev.driftless.benchmarks.harness;

import dev.driftless.benchmarks.child.Figure;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A bound on the median of a figure: as it is, or as a ratio to a peer's. */
public record Limit(
    Figure figure, Side side, double bound, Contestant subject, @Nullable Contestant peer) {
  /** On which side of the bound the goal is met. */
  public enum Side {
    AT_MOST,
    AT_LEAST
  }

  /** Empty unless the subject and its peer have run. */
  public Optional<Double> measure(Map<String, Result> results) {
    Optional<Double> own = median(subject, results);
    return peer == null
        ? own
        : median(peer, results).flatMap(other -> own.map(value -> value / other));
  }

  public boolean isMetBy(double measured) {
    return side == Side.AT_MOST ? measured <= bound : measured >= bound;
  }

  private Optional<Double> median(Contestant contestant, Map<String, Result> results) {
    return Optional.ofNullable(results.get(contestant.name()))
        .map(result -> result.median(run -> run.figure(figure)));
  }
}
