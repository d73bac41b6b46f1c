package dev.driftless.core;

import dev.driftless.core.internal.directory.DirectoryStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Keeps what pipelines must remember between runs: checkpoints, rejected rows and whatever a
 * detector adds. Pipelines are kept apart by name. A store is thread-safe and needs no closing.
 */
public interface StateStore {

  /** A store in a directory, which is created at the first run. A file lock is its lease. */
  static StateStore directory(Path path) {
    return new DirectoryStore(path);
  }

  /**
   * Takes the right to run a pipeline.
   *
   * @param term how long the lease outlives a holder that has stopped renewing it
   * @return empty if a living holder has it. The lease of a dead holder is waited out and taken.
   */
  Optional<Lease> acquire(String pipeline, Duration term);

  /**
   * Whether a pipeline's lease is held now, and not through this object. A store that cannot tell
   * without taking it says no.
   */
  default boolean isLeasedElsewhere(String pipeline) {
    return false;
  }

  /** The committed state of a pipeline. Reading needs no lease and creates nothing. */
  StateView view(String pipeline);
}
