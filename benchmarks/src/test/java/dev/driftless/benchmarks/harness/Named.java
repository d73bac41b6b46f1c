package dev.driftless.benchmarks.harness;

import java.nio.file.Path;

/** A contestant that is only judged, and never run. */
record Named(String name) implements Contestant {
  @Override
  public Command command(Route route, Path folder) {
    throw new UnsupportedOperationException();
  }
}
