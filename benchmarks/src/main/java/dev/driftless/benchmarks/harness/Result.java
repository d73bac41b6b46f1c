package dev.driftless.benchmarks.harness;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** All the runs of one contestant in one workload. */
public record Result(String contestant, List<Measurement> runs) {
  public double median(ToDoubleFunction<Measurement> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  public DoubleSummaryStatistics range(ToDoubleFunction<Measurement> figure) {
    return runs.stream().mapToDouble(figure).summaryStatistics();
  }
}
