package dev.driftless.cdc.internal.queue;

import dev.driftless.jdbc.dialect.TableName;
import java.util.Map;

/**
 * What one snapshot shows of the register and the queues.
 *
 * @param rewound whether the register and the pipeline's state disagree about the last unit
 * @param entries for each table whose queue has any
 */
record Survey(long lastUnit, boolean rewound, Map<TableName, Entries> entries) {

  /**
   * A queue's entries in short.
   *
   * @param gap whether one says that keys are missing
   * @param growth the rows that they add, less those that they remove
   */
  record Entries(boolean gap, long growth) {}

  boolean hasEntries(Followed table) {
    return entries.containsKey(table.name());
  }

  Entries of(Followed table) {
    return entries.getOrDefault(table.name(), new Entries(false, 0));
  }
}
