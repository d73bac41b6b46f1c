package dev.driftless.core.internal.directory;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The runs that one thread has open. It can be used again after closing. */
final class OpenRuns implements AutoCloseable {
  private final Path folder;
  private final Map<Run, RunReader> readers = new HashMap<>();

  OpenRuns(Path folder) {
    this.folder = folder;
  }

  RunReader reader(Run run) {
    return readers.computeIfAbsent(run, unused -> new RunReader(folder, run));
  }

  void closeAllBut(List<Run> runs) {
    for (Run run : List.copyOf(readers.keySet())) {
      if (!runs.contains(run)) {
        Objects.requireNonNull(readers.remove(run)).close();
      }
    }
  }

  @Override
  public void close() {
    closeAllBut(List.of());
  }
}
