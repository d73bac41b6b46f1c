package dev.driftless.core;

/**
 * Carries batches to another process. Delivery is at least once: a batch is sent again, unchanged,
 * after an {@link java.io.IOException} or a {@link PassingFault}. Any other exception fails the
 * run. A pipeline makes one call at a time.
 */
@FunctionalInterface
public interface Transport {

  /** Returns once the far side has taken the batch for good. */
  Receipt send(ChangeBatch batch) throws Exception;

  /** Where the rows go, for people, without any secret. */
  default String destination() {
    return "a transport";
  }
}
