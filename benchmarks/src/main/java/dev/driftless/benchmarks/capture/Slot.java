package dev.driftless.benchmarks.capture;

import dev.driftless.testkit.TestDatabase;

/** The publication of {@code orders} and a replication slot, which is named after its database. */
final class Slot {
  private Slot() {}

  static void create(TestDatabase source) {
    source.executeAsAdmin(
        "ALTER ROLE " + source.user() + " REPLICATION",
        "CREATE PUBLICATION orders FOR TABLE orders",
        "SELECT pg_create_logical_replication_slot('" + source.name() + "', 'pgoutput')");
  }

  /** Its reader may take a moment to let go. */
  static void drop(TestDatabase source) {
    source.executeAsAdmin(
        "SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots WHERE database = current_database()",
        "SELECT pg_drop_replication_slot('" + source.name() + "')");
  }
}
