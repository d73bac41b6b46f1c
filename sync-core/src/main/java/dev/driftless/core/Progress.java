package dev.driftless.core;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * How far a run has come, after a page has reached the destination.
 *
 * @param table the table of that page
 * @param rows how many rows have been handed over in this run, committed or not
 * @param expectedRows about how many there will be, where the detector can tell
 */
public record Progress(
    String pipeline,
    String table,
    long rows,
    OptionalLong expectedRows,
    long rejected,
    Duration elapsed) {

  /** The mean rate so far. */
  public double rowsPerSecond() {
    return rows * 1e9 / Math.max(1, elapsed.toNanos());
  }

  /**
   * The share that is done, from 0 to 1. Empty without an estimate, or once it has proved too low.
   */
  public OptionalDouble fraction() {
    long expected = expectedRows.orElse(0);
    return expected == 0 || rows > expected + expected / 10
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.min(1, (double) rows / expected));
  }

  /** How long the rest takes at the mean rate, where that can be told. */
  public Optional<Duration> timeLeft() {
    double done = fraction().orElse(0);
    return done == 0
        ? Optional.empty()
        : Optional.of(Duration.ofMillis(Math.round(elapsed.toMillis() * (1 - done) / done)));
  }
}
