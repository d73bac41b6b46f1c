package dev.driftless.benchmarks.harness;

import dev.driftless.benchmarks.child.Figure;
import java.util.Map;
import java.util.Objects;

/**
 * One run, in seconds.
 *
 * @param work from just before the first connection until all is committed and closed. For a
 *     program that does not time itself, the same as {@code process}.
 * @param process from the start of the process to its end
 * @param cpu user and system time of the process and its children, without the servers
 * @param rejected the rows that the contestant says it rejected
 * @param figures what else it measured, each in its own unit
 */
public record Measurement(
    double work, double process, double cpu, long rejected, Map<Figure, Double> figures) {
  public Measurement(double work, double process, double cpu, long rejected) {
    this(work, process, cpu, rejected, Map.of());
  }

  public double figure(Figure figure) {
    return Objects.requireNonNull(figures.get(figure), () -> figure + " was not reported");
  }
}
