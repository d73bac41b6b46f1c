package dev.driftless.core;

import java.time.Duration;

/** What a pipeline tells its {@link Transport} with a batch. */
public interface Dispatch {
  /** For a batch that no pipeline sends, or that a lambda passes on. */
  Dispatch ALONE = new Dispatch() {};

  /** The pipeline's name, or empty. */
  default String pipeline() {
    return "";
  }

  /** How many more bad rows the run tolerates. */
  default long tolerated() {
    return Long.MAX_VALUE;
  }

  /** See {@link Outcomes#hasRejects()}. */
  default boolean hasRejects() {
    return true;
  }

  /** Waits so long, or throws as soon as the run is stopped or has lost its lease. */
  default void pause(Duration time) {
    new Abort().pause(time.plusNanos(999_999).toMillis());
  }

  /**
   * Throws unless this host still has the pipeline's lease. One that was frozen may hold rows that
   * another has since sent newer. To shut it out, call this after taking the far side's lock.
   */
  default void requireLease() {}

  /** Says that a part of the batch has gone through, so that its attempts start anew. */
  default void progressed() {}

  /** Has something released when the run ends, or at once if there is no run. */
  default void atEnd(Runnable release) {
    release.run();
  }
}
