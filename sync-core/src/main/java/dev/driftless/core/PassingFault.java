package dev.driftless.core;

import org.jspecify.annotations.Nullable;

/**
 * A failure that may be gone at the next try, such as a lost connection or a deadlock. A pipeline
 * retries these and no others. Detectors, writers and transports throw it to ask for that.
 */
public final class PassingFault extends SyncException {

  public PassingFault(String message) {
    super(message);
  }

  public PassingFault(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
