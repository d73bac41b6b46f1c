package dev.driftless.core;

import java.time.Duration;

/**
 * How a pool's connections have been used so far.
 *
 * @param waited the time spent waiting for them, in all
 * @param used the time for which they were held, in all
 */
public record ConnectionUse(long borrowed, Duration waited, Duration used) {
  public static final ConnectionUse NONE = new ConnectionUse(0, Duration.ZERO, Duration.ZERO);

  public ConnectionUse plus(ConnectionUse other) {
    return new ConnectionUse(
        borrowed + other.borrowed, waited.plus(other.waited), used.plus(other.used));
  }

  public Duration meanWait() {
    return waited.dividedBy(Math.max(1, borrowed));
  }

  public Duration meanUse() {
    return used.dividedBy(Math.max(1, borrowed));
  }
}
