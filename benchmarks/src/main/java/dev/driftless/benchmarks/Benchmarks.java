package dev.driftless.benchmarks;

import dev.driftless.benchmarks.capture.Captures;
import dev.driftless.benchmarks.capture.CarriedDrain;
import dev.driftless.benchmarks.child.Rehearsal;
import dev.driftless.benchmarks.compare.Comparisons;
import dev.driftless.benchmarks.harness.Scratch;
import dev.driftless.benchmarks.harness.Servers;
import dev.driftless.benchmarks.harness.Turns;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.benchmarks.load.CarriedLoad;
import dev.driftless.benchmarks.load.Loads;
import dev.driftless.benchmarks.load.SparkLoad;
import dev.driftless.benchmarks.orders.Sources;
import dev.driftless.benchmarks.poll.Polling;
import dev.driftless.benchmarks.report.Conditions;
import dev.driftless.benchmarks.report.Report;
import dev.driftless.benchmarks.shapes.Shapes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs the chosen workloads, and prints each one's report as soon as it is over. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) throws Exception {
    List<String> arguments = List.of(args);
    if (arguments.contains("--help")) {
      System.out.print(Options.USAGE);
      return;
    }
    try {
      run(Options.parse(arguments));
    } catch (Options.BadUsage e) {
      System.err.print(e.getMessage() + "\n\n" + Options.USAGE);
      System.exit(2);
    }
  }

  private static void run(Options options) throws Exception {
    System.setProperty(Rehearsal.PROPERTY, Boolean.toString(options.warm()));
    try (Scratch scratch = new Scratch();
        Servers servers = new Servers()) {
      if (options.workloads().equals(Set.of(Shapes.ID))) {
        Shapes.run(
            servers, scratch.folder(), options.rows() / 10, options.runs(), options.contestants());
        return;
      }
      Sources sources = new Sources(servers, scratch.folder(), options.rows());
      Turns turns = new Turns(servers, scratch.folder(), options.runs());
      Conditions conditions = new Conditions(options.rows(), options.runs());
      List<Workload> all = new ArrayList<>(Loads.all(servers, sources));
      all.addAll(Captures.all(servers, sources, options.rows()));
      all.addAll(Comparisons.all(servers, sources, options.rows()));
      all.addAll(Polling.all(servers, sources, options.rows()));
      all.add(CarriedLoad.workload(servers, sources));
      all.add(SparkLoad.workload(servers, sources));
      all.add(CarriedDrain.workload(servers, sources, options.rows()));
      for (Selection selection : Selection.of(all, options)) {
        var results = turns.take(selection.workload(), selection.contestants());
        System.out.println(Report.of(selection.workload(), results));
        conditions.addPrograms(selection.contestants());
      }
      System.out.println(conditions.describe(servers));
    }
  }
}
