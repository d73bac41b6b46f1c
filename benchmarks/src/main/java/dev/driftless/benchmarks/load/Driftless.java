package dev.driftless.benchmarks.load;

import dev.driftless.benchmarks.child.DriftlessLoad;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Route;
import java.nio.file.Path;

/**
 * The library with its default settings and plain URLs. The name is also the pipeline's, so two
 * contestants never share state.
 */
record Driftless(String name, int errorBudget) implements Contestant {
  @Override
  public Command command(Route route, Path folder) {
    return ColdJvm.command(DriftlessLoad.class, route, name, Integer.toString(errorBudget));
  }
}
