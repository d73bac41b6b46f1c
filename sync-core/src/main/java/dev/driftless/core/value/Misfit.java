package dev.driftless.core.value;

import static java.util.Objects.requireNonNull;

/**
 * A value cannot be held exactly where it is meant to go. The message gives the reason and never
 * the value.
 */
public final class Misfit extends RuntimeException {
  public static final String TOO_LONG = "22001";
  public static final String OUT_OF_RANGE = "22003";
  public static final String BAD_TIME = "22008";
  public static final String BAD_VALUE = "22018";
  public static final String BAD_CHARACTER = "22021";
  public static final String NULL = "23502";

  private final String sqlState;

  public Misfit(String sqlState, String reason) {
    // Bad rows can come by the million, and the stack says nothing about them.
    super(reason, null, false, false);
    this.sqlState = sqlState;
  }

  /** The standard SQLState of this kind of fault. */
  public String sqlState() {
    return sqlState;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
