package dev.driftless.benchmarks.poll;

import dev.driftless.benchmarks.child.QuietPolls;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A watermark and a probe on a table of one size. */
record Poller(String name, int rows) implements Contestant {
  @Override
  public Command command(Route route, Path folder) throws IOException {
    return ColdJvm.command(
        QuietPolls.class,
        route,
        Integer.toString(rows),
        Files.createTempDirectory(folder, "state").toString());
  }
}
