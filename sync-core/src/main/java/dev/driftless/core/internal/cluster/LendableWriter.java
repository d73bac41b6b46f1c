package dev.driftless.core.internal.cluster;

import dev.driftless.core.BatchWriter;
import java.util.Set;

/** A writer that tasks can open in other processes. Its store's leases are {@link Lendable}. */
public interface LendableWriter {
  /**
   * The same writer, for tables that this one has prepared. It touches no database.
   *
   * @param empty the tables that had no rows when the run began
   * @throws IllegalArgumentException if another process could not reach its target
   */
  Portable<BatchWriter> lend(Set<String> empty);
}
