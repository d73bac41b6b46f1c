package dev.driftless.jdbc.internal.write;

/**
 * How many rows to send at once, given how often they have turned out bad. A failed statement
 * wastes about half its rows, and each statement has a fixed cost, so the best size is the square
 * root of twice that cost times the distance between bad rows. Thread-safe.
 */
final class Stride {
  /** What a statement and its savepoint cost, counted in rows. */
  private static final int STATEMENT_COST = 100;

  /** Earlier faults count half after so many rows. */
  private static final int MEMORY = 50_000;

  private long rows;
  private int faults;

  synchronized int next() {
    return faults == 0
        ? Integer.MAX_VALUE
        : (int)
            Math.max(
                1,
                Math.min((double) rows / faults, Math.sqrt(2.0 * STATEMENT_COST * rows / faults)));
  }

  synchronized void passed(int count) {
    for (rows += count; rows > MEMORY; rows /= 2) {
      faults /= 2;
    }
  }

  synchronized void failed() {
    faults++;
  }
}
