package dev.driftless.agent.config;

/** How a table's changes are found. */
enum Strategy {
  TRIGGER_QUEUE,
  CHANGE_TRACKING,
  FULL_LOAD,
  REPLACE,
  WATERMARK,
  ROW_HASHES;

  /** Whether its detector takes one table, where the others take a list. */
  boolean isForOneTable() {
    return this == WATERMARK || this == ROW_HASHES;
  }
}
