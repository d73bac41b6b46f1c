package dev.driftless.formats;

import dev.driftless.replication.Flow;
import dev.driftless.replication.Node;

/** A root and its child, each with a table {@code items} that flows both ways. */
final class Tree implements AutoCloseable {
  final Node root;
  final Node child;

  Tree(H2 hq, H2 shop) {
    root =
        Node.root(hq.database, "HQ")
            .table("items", Flow.BOTH)
            .listen(Fixtures.LOOPBACK)
            .url("http://${hq}")
            .build();
    String url = "http://127.0.0.1:" + root.address().getPort();
    child = Node.child(shop.database, "NZ", url, Fixtures.KEY).build();
  }

  void sync() {
    root.sync();
    child.sync();
  }

  @Override
  public void close() {
    child.close();
    root.close();
  }
}
