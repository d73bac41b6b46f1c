package dev.driftless.benchmarks.capture;

import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.orders.Checksum;
import dev.driftless.testkit.TestDatabase;
import java.nio.file.Path;

/** A contestant that captures the source's changes. */
interface Follower extends Contestant {
  /** Starts capturing in the filled source, and makes the target equal to it from {@code rows}. */
  void install(Route route, Path rows);

  /** Removes what would keep the databases from being dropped. */
  default void uninstall(Route route) {}

  /** Whether its command writes the backlog, before it starts its clock. */
  default boolean writesBacklog() {
    return false;
  }

  /** What has to be equal in the source and the target. */
  default Checksum checksum(TestDatabase database) {
    return Checksum.of(database);
  }
}
