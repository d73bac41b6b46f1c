package dev.driftless.benchmarks.shapes;

import static java.util.stream.Collectors.joining;

import dev.driftless.benchmarks.harness.Servers;
import dev.driftless.testkit.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs the jobs in this JVM, and prints one line for each, with a column for each database. */
public final class Shapes {
  public static final String ID = "SHAPES";

  private Shapes() {}

  /**
   * Runs some or all.
   *
   * @param only names of databases, and patterns of which a job's title must have one. None means
   *     all.
   */
  public static void run(Servers servers, Path folder, int rows, int runs, Set<String> only)
      throws Exception {
    List<Engine> named =
        Engine.local().stream().filter(each -> only.contains(each.name())).toList();
    List<Engine> engines = named.isEmpty() ? List.copyOf(Engine.local()) : named;
    List<String> words =
        only.stream()
            .filter(word -> named.stream().noneMatch(each -> each.name().equals(word)))
            .toList();
    System.out.printf(
        Locale.ROOT,
        "Milliseconds for Driftless / for the loop, with %,d rows unless a line says otherwise.%n%n| Job | %s |%n|---|%s%n",
        rows,
        engines.stream().map(Engine::name).collect(joining(" | ")),
        "--:|".repeat(engines.size()));
    for (Job job : Job.all(rows)) {
      if (words.isEmpty()
          || words.stream().anyMatch(word -> Pattern.compile(word).matcher(job.title()).find())) {
        System.out.print("| " + job.title() + " |");
        for (Engine engine : engines) {
          if (job.twist().isRemote() && (engine == Engine.SQLITE || engine == Engine.H2)) {
            System.out.print(" |");
          } else {
            Duel.Times times =
                Duel.fight(job, servers, engine, Files.createTempDirectory(folder, "job"), runs);
            System.out.printf(
                Locale.ROOT, " %.0f / %.0f |", 1000 * times.driftless(), 1000 * times.loop());
          }
        }
        System.out.println();
      }
    }
  }
}
