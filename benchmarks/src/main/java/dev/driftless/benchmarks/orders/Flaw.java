package dev.driftless.benchmarks.orders;

/**
 * What is wrong with a source's bad rows. Every source accepts them; a stricter target does not.
 */
public enum Flaw {
  NONE("TRUE"),
  /** A negative quantity, which only a check constraint of the target refuses. */
  CHECK("quantity > 0"),
  /** By turns, too long an address for the target's column and a NULL for its NOT NULL status. */
  METADATA("char_length(email) <= " + Flaw.NARROW_EMAIL + " AND status IS NOT NULL");

  public static final int BAD_ROWS = 500;
  static final int NARROW_EMAIL = 40;

  private final String goodRows;

  Flaw(String goodRows) {
    this.goodRows = goodRows;
  }

  public int badRows() {
    return this == NONE ? 0 : BAD_ROWS;
  }

  /** The SQL condition that the other rows meet. */
  String goodRows() {
    return goodRows;
  }
}
