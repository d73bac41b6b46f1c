package dev.driftless.core;

/** Why rows are being delivered, which tells a destination what it may assume about them. */
public enum Purpose {
  /** Writes and deletions in order. Of several for one key, the last counts. */
  CHANGES,
  /** Part of a table's content. No key is meant to come twice. */
  LOAD,
  /** A table's whole content, within one unit. Its other rows are to go. */
  REPLACE,
  /** Rows that were rejected before. */
  REPLAY,
  /**
   * Like {@link #REPLACE}, in a unit of changes. Only for a writer that {@linkplain
   * WriterSession#compares() compares}.
   */
  RECONCILE,
  /**
   * Like {@link #RECONCILE}, but only the keys count: nothing is written, and other rows are to go.
   */
  KEYS
}
