package dev.driftless.benchmarks.capture;

import dev.driftless.benchmarks.child.Application;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Route;
import java.nio.file.Path;

/** The application's own writes, with a trigger queue that nothing drains or with no capture. */
record Writes(String name, int rows, boolean captured) implements Follower {
  @Override
  public void install(Route route, Path file) {
    if (captured) {
      QueueFollower.load(route);
    }
  }

  @Override
  public Command command(Route route, Path folder) {
    return ColdJvm.command(Application.class, route, Integer.toString(rows));
  }
}
