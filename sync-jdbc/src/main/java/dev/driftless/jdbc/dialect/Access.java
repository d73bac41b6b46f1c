package dev.driftless.jdbc.dialect;

/** What a transaction is for. */
public enum Access {
  /**
   * Single statements that commit by themselves and depend on no setting. It costs no round trip.
   */
  STATEMENT,
  /** Reads that also see what is not committed, where the database can. */
  UNCOMMITTED,
  /** Short reads of what is committed. */
  READ,
  /** Reads that all see one moment. */
  SNAPSHOT,
  /** Writes, with each statement seeing what is committed. */
  WRITE
}
