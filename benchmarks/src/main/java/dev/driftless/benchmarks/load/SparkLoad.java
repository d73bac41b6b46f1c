package dev.driftless.benchmarks.load;

import dev.driftless.benchmarks.child.SparkCopy;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Goal;
import dev.driftless.benchmarks.harness.Race;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.harness.Servers;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.benchmarks.orders.Flaw;
import dev.driftless.benchmarks.orders.Sources;
import dev.driftless.testkit.Engine;
import java.nio.file.Path;
import java.util.List;

/** P1 in Spark, on Spark's class path. */
public record SparkLoad(String name, List<String> arguments) implements Contestant {
  private static final List<String> FLAGS =
      List.of(
          "-Xmx2g",
          "-Duser.timezone=UTC",
          "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED");

  /** The best number of partitions for Spark's own copy depends on the machine, so two run. */
  public static Workload workload(Servers servers, Sources sources) {
    int cores = Runtime.getRuntime().availableProcessors();
    Contestant driftless = new SparkLoad("driftless", List.of());
    Contestant few = sparksOwn(cores);
    Contestant many = sparksOwn(4 * cores);
    return new Race(
        "SPARK",
        "P1 as Spark tasks",
        () ->
            new LoadCourse(
                c -> sources.table(Engine.POSTGRESQL, Flaw.NONE),
                servers.newDatabase(Engine.POSTGRESQL),
                Flaw.NONE),
        List.of(driftless, few, many),
        List.of(new Goal(Goal.Kind.SPEED_AT_LEAST, 3, driftless, List.of(few, many))));
  }

  private static Contestant sparksOwn(int partitions) {
    return new SparkLoad("spark-jdbc-" + partitions, List.of(Integer.toString(partitions)));
  }

  @Override
  public Command command(Route route, Path folder) {
    Command java =
        ColdJvm.command(
            "spark.class.path",
            FLAGS,
            SparkCopy.class.getName(),
            route,
            arguments.toArray(String[]::new));
    return new Command("SPARK_LOCAL_IP=127.0.0.1 " + java.line(), java.environment());
  }
}
