package dev.driftless.core;

import dev.driftless.core.internal.cluster.KeyRange;
import java.io.Serializable;

/**
 * One key range of a load.
 *
 * @param name that of its table in the destination
 * @param table the position of its table in the load
 * @param level that of its table, by foreign keys
 * @param number its position in its table
 */
record Split(String name, int table, int level, int number, KeyRange range)
    implements Serializable {
  /** The state space that has an entry for each split which has been delivered. */
  static final String DELIVERED = ".load.splits";

  String id() {
    return name + "#" + number;
  }
}
