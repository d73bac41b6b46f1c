package dev.driftless.core.internal;

import org.jspecify.annotations.Nullable;

/** A wrong name or value from the host. Its message holds no row data, so it is safe to show. */
public final class Misuse extends IllegalArgumentException {

  public Misuse(String message) {
    super(message);
  }

  public Misuse(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
