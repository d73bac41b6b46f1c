package dev.driftless.core;

/**
 * What some units have done.
 *
 * @param rows those that were handed to the destination
 */
record Counts(long units, long rows, long written, long deleted, long rejected) {
  static final Counts NONE = new Counts(0, 0, 0, 0, 0);

  Counts plus(Counts other) {
    return add(other, 1);
  }

  Counts minus(Counts other) {
    return add(other, -1);
  }

  private Counts add(Counts other, int times) {
    return new Counts(
        units + times * other.units,
        rows + times * other.rows,
        written + times * other.written,
        deleted + times * other.deleted,
        rejected + times * other.rejected);
  }
}
