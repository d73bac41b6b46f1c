package dev.driftless.benchmarks.capture;

import dev.driftless.benchmarks.child.DriftlessQueue;
import dev.driftless.benchmarks.child.Task;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.orders.Flaw;
import dev.driftless.benchmarks.orders.OrdersTable;
import dev.driftless.core.Pipeline;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Driftless with a trigger queue. */
record QueueFollower(String name, Task task, int rows, boolean tuned) implements Follower {
  @Override
  public void install(Route route, Path file) {
    load(route);
  }

  @Override
  public Command command(Route route, Path folder) {
    return ColdJvm.command(
        DriftlessQueue.class, route, task.name(), Integer.toString(rows), Boolean.toString(tuned));
  }

  /** Installs the triggers and loads the target, which is then vacuumed as a peer's is. */
  static void load(Route route) {
    OrdersTable.recreate(route.target(), Flaw.NONE);
    with(
        route,
        pipeline -> {
          pipeline.enable();
          pipeline.runOnce();
        });
    route.target().execute("VACUUM (FREEZE, ANALYZE) orders");
  }

  static void with(Route route, Consumer<Pipeline> work) {
    try (Database source = connect(route.source());
        Database target = connect(route.target());
        Pipeline pipeline = DriftlessQueue.pipeline(source, target, false)) {
      work.accept(pipeline);
    }
  }

  private static Database connect(TestDatabase database) {
    return Database.connect(database.url(), database.user(), database.password());
  }
}
