package dev.driftless.benchmarks.report;

import static java.util.stream.Collectors.joining;

import dev.driftless.benchmarks.child.Figure;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Goal;
import dev.driftless.benchmarks.harness.Limit;
import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.harness.Result;
import dev.driftless.benchmarks.harness.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One workload's section: a table of its contestants and a table of its goals. */
public final class Report {
  private Report() {}

  public static String of(Workload workload, Map<String, Result> results) {
    return """
        ### %s: %s

        %s
        | Goal | Measured | Met |
        |---|---|---|
        %s%s"""
        .formatted(
            workload.id(),
            workload.title(),
            workload.figures().isEmpty() ? times(workload, results) : figures(workload, results),
            workload.goals().stream().map(goal -> goalRow(goal, results)).collect(joining()),
            workload.limits().stream().map(limit -> limitRow(limit, results)).collect(joining()));
  }

  private static String figures(Workload workload, Map<String, Result> results) {
    List<Figure> figures = workload.figures();
    StringBuilder table =
        new StringBuilder(
            row(
                "Contestant",
                figures.stream().map(f -> f.label() + " | Min to max").collect(joining(" | "))));
    table.append("|---|").append("--:|--:|".repeat(figures.size())).append('\n');
    for (Contestant contestant : workload.contestants()) {
      Result result = results.get(contestant.name());
      table.append(
          row(
              contestant.name(),
              figures.stream()
                  .map(f -> result == null ? "not run | " : spread(result, run -> run.figure(f)))
                  .collect(joining(" | "))));
    }
    return table.toString();
  }

  /** Two cells: the median and the range. */
  private static String spread(Result result, ToDoubleFunction<Measurement> figure) {
    var range = result.range(figure);
    return number(result.median(figure))
        + " | "
        + number(range.getMin())
        + " to "
        + number(range.getMax());
  }

  private static String limitRow(Limit limit, Map<String, Result> results) {
    Contestant peer = limit.peer();
    String unit = peer == null ? "" : "x " + peer.name();
    String text =
        "%s: %s %s %s%s"
            .formatted(
                limit.figure().label(),
                limit.subject().name(),
                limit.side() == Limit.Side.AT_MOST ? "at most" : "at least",
                number(limit.bound()),
                unit);
    return limit
        .measure(results)
        .map(value -> verdictRow(text, number(value) + unit, limit.isMetBy(value)))
        .orElseGet(() -> unmeasuredRow(text));
  }

  private static String verdictRow(String goal, String measured, boolean met) {
    return row(goal, measured, met ? "yes" : "**no**");
  }

  private static String unmeasuredRow(String goal) {
    return row(goal, "not measured", "unknown");
  }

  private static String times(Workload workload, Map<String, Result> results) {
    String base = workload.contestants().get(0).name();
    return """
        | Contestant | Seconds | Min to max | Whole process | Client CPU | Time / %s | CPU / %s |
        |---|--:|--:|--:|--:|--:|--:|
        %s"""
        .formatted(
            base,
            base,
            workload.contestants().stream()
                .map(c -> contestantRow(c, results.get(c.name()), results.get(base)))
                .collect(joining()));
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
    return row(
        contestant.name(),
        spread(result, Measurement::work),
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
        .map(v -> verdictRow(text, number(v.ratio()) + "x " + v.peer(), v.met()))
        .orElseGet(() -> unmeasuredRow(text));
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
