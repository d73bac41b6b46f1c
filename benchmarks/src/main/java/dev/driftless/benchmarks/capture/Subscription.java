package dev.driftless.benchmarks.capture;

import dev.driftless.benchmarks.child.Subscriber;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.orders.OrdersTable;
import dev.driftless.testkit.TestDatabase;
import java.nio.file.Path;

/** PostgreSQL's own logical replication. Its work is all in the server. */
record Subscription(String name, int rows) implements Follower {
  /** A subscription cannot create its own slot on the server that it is on. */
  private static final String CREATE =
      """
      CREATE SUBSCRIPTION orders CONNECTION 'host=%s port=%s dbname=%s user=%s password=%s'
      PUBLICATION orders
      WITH (enabled = false, create_slot = false, slot_name = '%3$s', copy_data = false)""";

  @Override
  public void install(Route route, Path file) {
    TestDatabase source = route.source();
    OrdersTable.fill(route.target(), file);
    Slot.create(source);
    // Before PostgreSQL 16, only a superuser can own a subscription.
    route.target().executeAsAdmin("ALTER ROLE " + route.target().user() + " SUPERUSER");
    route
        .target()
        .execute(
            CREATE.formatted(
                source.host(), source.port(), source.name(), source.user(), source.password()));
  }

  @Override
  public Command command(Route route, Path folder) {
    return ColdJvm.command(Subscriber.class, route, Integer.toString(rows));
  }

  @Override
  public void uninstall(Route route) {
    route
        .target()
        .execute(
            "ALTER SUBSCRIPTION orders DISABLE",
            "ALTER SUBSCRIPTION orders SET (slot_name = NONE)",
            "DROP SUBSCRIPTION orders");
    Slot.drop(route.source());
  }
}
