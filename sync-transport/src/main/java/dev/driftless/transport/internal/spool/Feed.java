package dev.driftless.transport.internal.spool;

import dev.driftless.core.Run;
import dev.driftless.core.TableSchema;
import java.util.Optional;

/** A spool as its one reader sees it, on this machine or another. */
public abstract class Feed {
  /** Empty if nothing has been written to it yet. */
  abstract Optional<Head> head();

  /**
   * Removes the units that have been delivered, and reads on.
   *
   * @param spool the id of the spool that the places are of. Another gives no pieces.
   */
  abstract Portion fetch(String spool, Place delivered, Cursor from);

  /** The name of a unit's file, for a message. */
  abstract String nameOf(long unit);

  /** The same for one run, which its waits end with. */
  Feed during(Run run) {
    return this;
  }

  /** The table as the reader is to see it. */
  TableSchema admit(TableSchema table) {
    return table;
  }
}
