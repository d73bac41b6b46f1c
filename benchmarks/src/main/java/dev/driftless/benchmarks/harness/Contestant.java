package dev.driftless.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** One way to do a workload's job, run as a process of its own. */
public interface Contestant {
  /** The name in the report and for {@code --only}, unique within a workload. */
  String name();

  /** The installed program that it needs. Where that is absent, the contestant is skipped. */
  default Optional<Program> program() {
    return Optional.empty();
  }

  /** Prepares one run, untimed. It may keep files in {@code folder}. */
  Command command(Route route, Path folder) throws IOException;
}
