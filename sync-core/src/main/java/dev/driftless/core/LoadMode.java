package dev.driftless.core;

/** What a load does about the destination's other rows. */
public enum LoadMode {
  /** They stay. */
  KEEP,
  /** They go, but an empty source for a table that has rows is an error. */
  REPLACE,
  /** They go, even if the source is empty. */
  REPLACE_EVEN_IF_EMPTY
}
