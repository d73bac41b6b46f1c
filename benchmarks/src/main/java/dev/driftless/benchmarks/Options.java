package dev.driftless.benchmarks;

import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.orders.Flaw;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The command line. An empty set of workloads or contestants means all of them. */
record Options(Set<String> workloads, Set<String> contestants, int rows, int runs, boolean warm) {
  static final String USAGE =
      """
      Usage: benchmarks/run [P1 P2 ...] [--rows N] [--runs N] [--only NAME[,NAME]] [--warm]

        P1 P2 ...  the workloads to run: P1 to P11, POLL for the cost of polling, CARRY for the transports,
                   SPARK for P1 as Spark tasks, and the variants P8KEYS, P8MARIADB, P8ACROSS and P10KEYS (default: all)
        SHAPES     in place of those: many shapes of table through each interface, on a tenth of the rows.
                   --only then takes databases such as POSTGRESQL, and patterns for the report's lines
        --rows N   rows in the source table (default: 1000000; P5 to P7 and P11 use at most 200000)
        --runs N   timed runs of each contestant (default: 5)
        --only     the contestants to run, named as in the report (default: all)

        --warm     in P1 to P4, P8 to P10 and SPARK, each JVM does its work once untimed, and then again timed
      %s adds flags, separated by spaces, to each Java contestant.
      Exits with 1 if a contestant fails or its result is wrong. A missed goal is only reported.
      """
          .formatted(ColdJvm.FLAGS_VARIABLE);

  static Options parse(List<String> arguments) {
    Set<String> workloads = new LinkedHashSet<>();
    Set<String> contestants = new LinkedHashSet<>();
    int rows = 1_000_000;
    int runs = 5;
    boolean warm = false;
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      switch (argument) {
        case "--rows" -> rows = number(argument, rest, 2 * Flaw.BAD_ROWS);
        case "--runs" -> runs = number(argument, rest, 1);
        case "--warm" -> warm = true;
        case "--only" -> contestants.addAll(List.of(value(argument, rest).split(",", -1)));
        default -> {
          if (argument.startsWith("-")) {
            throw new BadUsage("Unknown option " + argument);
          }
          workloads.add(argument.toUpperCase(Locale.ROOT));
        }
      }
    }
    return new Options(workloads, contestants, rows, runs, warm);
  }

  private static String value(String option, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new BadUsage(option + " needs a value");
    }
    return rest.next();
  }

  private static int number(String option, Iterator<String> rest, int least) {
    String text = value(option, rest);
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
      throw new BadUsage(option + " needs a number of at least " + least + ", not " + text);
    }
    return Integer.parseInt(text);
  }

  /** A command line that cannot be followed. */
  static final class BadUsage extends RuntimeException {
    BadUsage(String message) {
      super(message);
    }
  }
}
