package dev.driftless.jdbc.dialect;

/** What a transaction is for. */
public enum Access {
  /** Short reads of what is committed. */
  READ,
  /** Reads that all see one moment. */
  SNAPSHOT,
  /** Writes, with each statement seeing what is committed. */
  WRITE
}
