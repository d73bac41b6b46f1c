package dev.driftless.benchmarks;

import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Workload;
import java.util.List;
import java.util.Set;

/** A workload and those of its contestants that the command line asks for. */
record Selection(Workload workload, List<Contestant> contestants) {
  static List<Selection> of(List<Workload> all, Options options) {
    requireKnown("workload", options.workloads(), all.stream().map(Workload::id).toList());
    List<Workload> chosen = all.stream().filter(w -> wanted(options.workloads(), w.id())).toList();
    requireKnown(
        "contestant",
        options.contestants(),
        chosen.stream().flatMap(w -> w.contestants().stream()).map(Contestant::name).toList());
    return chosen.stream()
        .map(workload -> of(workload, options.contestants()))
        .filter(selection -> !selection.contestants().isEmpty())
        .toList();
  }

  private static Selection of(Workload workload, Set<String> names) {
    return new Selection(
        workload, workload.contestants().stream().filter(c -> wanted(names, c.name())).toList());
  }

  private static boolean wanted(Set<String> asked, String name) {
    return asked.isEmpty() || asked.contains(name);
  }

  private static void requireKnown(String kind, Set<String> asked, List<String> known) {
    for (String name : asked) {
      if (!known.contains(name)) {
        throw new Options.BadUsage(
            "No %s '%s' among %s".formatted(kind, name, known.stream().distinct().toList()));
      }
    }
  }
}
