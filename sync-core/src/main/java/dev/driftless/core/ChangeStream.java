package dev.driftless.core;

import org.jspecify.annotations.Nullable;

/** An ordered series of changes with a checkpoint of its own. */
@FunctionalInterface
public interface ChangeStream {

  /**
   * Passes what has changed to the sink, and returns when there is no more. The sink's methods wait
   * while the destination is behind, and throw if the run has failed.
   *
   * @param from the last checkpoint that was committed, or null at first
   */
  void read(@Nullable Checkpoint from, ChangeSink sink) throws Exception;

  /**
   * Tells the source that everything up to a checkpoint has been delivered. Called after each
   * commit, on the writing thread while {@link #read} may still be going, and again for the last
   * checkpoint before each read. So it must be idempotent.
   */
  default void acknowledge(Checkpoint delivered) throws Exception {}

  /**
   * Whether each unit has just the latest change of each row, so that their order means nothing.
   */
  default boolean hasNetChanges() {
    return false;
  }

  /** Names this stream's checkpoint among those of its pipeline. */
  default String id() {
    return "changes";
  }
}
