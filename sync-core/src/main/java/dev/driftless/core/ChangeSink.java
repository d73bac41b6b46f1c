package dev.driftless.core;

import java.util.List;

/**
 * Takes a stream's rows. All rows between two commits are one unit, and take effect together. Rows
 * after the last commit are a unit that leaves the checkpoint where it is. For one thread.
 */
public interface ChangeSink {

  void write(Row row);

  void write(Rows rows);

  /**
   * Writes rows with one state entry each. An entry is stored with the unit, or removed if its row
   * is a deletion, and left as it was if its row is rejected. The entries wait in memory until the
   * commit.
   */
  void write(Rows rows, String space, List<StateEntry> entries);

  /** Ends the unit. The checkpoint is stored if, and when, the unit has been delivered. */
  void commit(Checkpoint checkpoint);
}
