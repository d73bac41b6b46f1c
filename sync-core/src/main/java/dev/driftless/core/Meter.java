package dev.driftless.core;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Counts the rows that a pipeline has delivered. Thread-safe. */
final class Meter {
  private static final int SECONDS = 60;

  private final long started = System.nanoTime();
  private final long[] rowsInSecond = new long[SECONDS];
  private long second;
  private long total;
  private Optional<Instant> lastBatch = Optional.empty();

  synchronized void delivered(long rows) {
    advance();
    rowsInSecond[(int) (second % SECONDS)] += rows;
    total += rows;
    lastBatch = Optional.of(Instant.now());
  }

  private void advance() {
    long now = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started);
    for (second = Math.max(second, now - SECONDS); second < now; ) {
      rowsInSecond[(int) (++second % SECONDS)] = 0;
    }
  }

  synchronized long total() {
    return total;
  }

  synchronized Optional<Instant> lastBatch() {
    return lastBatch;
  }

  synchronized double rowsPerSecond() {
    advance();
    return (double) LongStream.of(rowsInSecond).sum() / Math.min(SECONDS, second + 1);
  }
}
