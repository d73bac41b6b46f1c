package dev.driftless.jdbc.dialect;

import dev.driftless.core.ConnectionUse;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Adds up how long transactions wait for a pool's connections and hold them. Thread-safe. */
public final class PoolMeter {
  private final AtomicLong borrowed = new AtomicLong();
  private final AtomicLong waited = new AtomicLong();
  private final AtomicLong used = new AtomicLong();

  void borrowed(long waitedNanos) {
    borrowed.incrementAndGet();
    waited.addAndGet(waitedNanos);
  }

  void returned(long usedNanos) {
    used.addAndGet(usedNanos);
  }

  public ConnectionUse use() {
    return new ConnectionUse(
        borrowed.get(), Duration.ofNanos(waited.get()), Duration.ofNanos(used.get()));
  }
}
