package dev.driftless.transport.json;

import dev.driftless.core.SyncException;

/** The connection was closed after a request had begun, and there is no answer. */
final class Dropped extends SyncException {
  /** Whether the whole body had left, so that the API may have acted on it. */
  final boolean whole;

  Dropped(String message, boolean whole) {
    super(message);
    this.whole = whole;
  }
}
