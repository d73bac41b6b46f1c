package dev.driftless.benchmarks.report;

import static java.util.stream.Collectors.joining;

import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Goal;
import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.harness.Result;
import dev.driftless.benchmarks.harness.Workload;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One workload's section: a table of its contestants and a table of its goals. */
public final class Report {
  private Report() {}

  public static String of(Workload workload, Map<String, Result> results) {
    String base = workload.contestants().get(0).name();
    return """
        ### %s: %s

        | Contestant | Seconds | Min to max | Whole process | Client CPU | Time / %s | CPU / %s |
        |---|--:|--:|--:|--:|--:|--:|
        %s
        | Goal | Measured | Met |
        |---|---|---|
        %s"""
        .formatted(
            workload.id(),
            workload.title(),
            base,
            base,
            workload.contestants().stream()
                .map(c -> contestantRow(c, results.get(c.name()), results.get(base)))
                .collect(joining()),
            workload.goals().stream().map(goal -> goalRow(goal, results)).collect(joining()));
  }

  private static String contestantRow(
      Contestant contestant, @Nullable Result result, @Nullable Result base) {
    if (result == null) {
      String reason =
          contestant
              .program()
              .filter(program -> !program.installed())
              .map(program -> "skipped: `" + program.name() + "` is not installed")
              .orElse("not run");
      return row(contestant.name(), reason, "", "", "", "", "");
    }
    var range = result.range(Measurement::work);
    return row(
        contestant.name(),
        number(result.median(Measurement::work)),
        number(range.getMin()) + " to " + number(range.getMax()),
        number(result.median(Measurement::process)),
        number(result.median(Measurement::cpu)),
        ratio(result, base, Measurement::work),
        ratio(result, base, Measurement::cpu));
  }

  private static String goalRow(Goal goal, Map<String, Result> results) {
    String peers = goal.peers().stream().map(Contestant::name).collect(joining(", "));
    String bound =
        switch (goal.kind()) {
          case TIME_AT_MOST -> "At most " + number(goal.bound()) + "x the time of ";
          case CPU_AT_MOST -> "At most " + number(goal.bound()) + "x the client CPU of ";
          case SPEED_AT_LEAST -> "At least " + number(goal.bound()) + "x as fast as ";
        };
    String text = bound + (goal.peers().size() > 1 ? "the fastest of " : "") + peers;
    return goal.judge(results)
        .map(v -> row(text, number(v.ratio()) + "x " + v.peer(), v.met() ? "yes" : "**no**"))
        .orElseGet(() -> row(text, "not measured", "unknown"));
  }

  private static String ratio(
      Result result, @Nullable Result base, ToDoubleFunction<Measurement> figure) {
    return base == null ? "" : number(result.median(figure) / base.median(figure)) + "x";
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
