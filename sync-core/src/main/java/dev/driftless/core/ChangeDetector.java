package dev.driftless.core;

/**
 * Finds what a pipeline has to deliver. A detector is an immutable value: what it must remember
 * goes into checkpoints and the state store.
 */
@FunctionalInterface
public interface ChangeDetector {

  /**
   * Does one run: opens the source, passes its streams to {@link Run#deliver} or its tables to
   * {@link Run#load}, and closes it again. After a {@link PassingFault} it is called anew.
   */
  void open(Run run) throws Exception;

  /** Whether this detector goes wrong if its checkpoints do not outlive the process. */
  default boolean needsState() {
    return true;
  }
}
