package dev.driftless.benchmarks.capture;

import dev.driftless.benchmarks.child.DriftlessNodes;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.orders.Flaw;
import dev.driftless.benchmarks.orders.OrdersTable;
import dev.driftless.replication.Child;
import dev.driftless.replication.Node;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * Two Driftless nodes, whose table flows both ways. The source is the child if it pushes, and else
 * the root.
 *
 * @param rows those of the backlog that it writes once its nodes are up, or 0 to time their start
 *     too
 */
record NodePair(String name, boolean push, int rows, String key) implements Follower {
  NodePair(String name, boolean push, int rows) {
    this(name, push, rows, Node.newKey());
  }

  @Override
  public boolean writesBacklog() {
    return rows > 0;
  }

  @Override
  public void install(Route route, Path file) {
    OrdersTable.recreate(route.target(), Flaw.NONE);
    if (push) {
      OrdersTable.recreate(route.source(), Flaw.NONE);
      OrdersTable.fill(route.target(), file);
    }
    try {
      DriftlessNodes.with(
          ColdJvm.endpoint(route.source()),
          ColdJvm.endpoint(route.target()),
          key,
          push,
          (hq, shop) -> {
            hq.register(Child.named("SHOP", key));
            shop.sync();
            hq.purge();
            shop.purge();
          });
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot join the nodes", e);
    }
    (push ? route.source() : route.target()).execute("VACUUM (FREEZE, ANALYZE) orders");
  }

  @Override
  public Command command(Route route, Path folder) {
    return ColdJvm.command(
        DriftlessNodes.class, route, key, Boolean.toString(push), Integer.toString(rows));
  }
}
