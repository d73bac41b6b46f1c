package dev.driftless.benchmarks.child;

import dev.driftless.jdbc.Database;
import dev.driftless.replication.Flow;
import dev.driftless.replication.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A root and its child in one JVM, over HTTP on loopback. Arguments: the child's key, whether the
 * source is the child, and the rows of a backlog to write once the nodes are up. With 0 rows the
 * backlog waits already, and the start is timed too.
 */
public final class DriftlessNodes {
  private DriftlessNodes() {}

  /** What is done with the two nodes. */
  public interface Session {
    void run(Node hq, Node shop) throws SQLException;
  }

  public static void main(String[] args) throws IOException, SQLException {
    Endpoint source = Endpoint.fromEnvironment(Endpoint.SOURCE);
    int rows = Integer.parseInt(args[2]);
    long[] lap = {System.nanoTime(), 0};
    with(
        source,
        Endpoint.fromEnvironment(Endpoint.TARGET),
        args[0],
        Boolean.parseBoolean(args[1]),
        (hq, shop) -> {
          if (rows > 0) {
            try (Connection application = source.connect()) {
              new Backlog(rows).write(application);
            }
            lap[0] = System.nanoTime();
          }
          shop.sync();
          lap[1] = System.nanoTime();
        });
    new Lap(lap[1] - lap[0], 0).report();
  }

  public static void with(
      Endpoint source, Endpoint target, String key, boolean push, Session session)
      throws SQLException {
    Endpoint above = push ? target : source;
    Endpoint below = push ? source : target;
    try (Database upper = Database.connect(above.url(), above.user(), above.password());
        Database lower = Database.connect(below.url(), below.user(), below.password());
        Node hq =
            Node.root(upper, "HQ")
                .table("orders", Flow.BOTH)
                .url("http://127.0.0.1:${port}")
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .build();
        Node shop =
            Node.child(lower, "SHOP", "http://127.0.0.1:" + hq.address().getPort(), key).build()) {
      session.run(hq, shop);
    }
  }
}
