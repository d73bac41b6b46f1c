package dev.driftless.replication;

import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What a parent must remember of a child. Unlike the positions in the registry, it commits with the
 * rows. A copy is for one thread.
 */
final class Link {
  private static final String SPACE = "links";

  final String child;

  /** The id in the child's log up to which its changes have been taken. */
  long received;

  /**
   * The child was restored at this id of ours. What came from it before counts as another node's.
   */
  long restoredAt;

  /**
   * This node was found to be restored at this id. The child may send again what went through it
   * before.
   */
  long lostAt;

  /** Entries before this id may have rows that the child's own have beaten. */
  long overtook;

  /** The id of the last correction for it. */
  long corrected;

  /** It has to reload unless it is at this id or beyond. */
  long reloadAt;

  /** Its last snapshot may have had the rows of entries up to this id. */
  long snapshotEnd;

  private Link(String child) {
    this.child = child;
  }

  static Link read(StateView state, String child) {
    Link link = new Link(child);
    byte[] value = state.get(SPACE, Encoding.key(child));
    if (value != null) {
      WireReader in = Encoding.open(value);
      link.received = in.nextLong();
      link.restoredAt = in.nextLong();
      link.lostAt = in.nextLong();
      link.overtook = in.nextLong();
      link.corrected = in.nextLong();
      link.reloadAt = in.nextLong();
      link.snapshotEnd = in.nextLong();
    }
    return link;
  }

  void store(StateTransaction state) {
    WireWriter out = Encoding.begin();
    LongStream.of(received, restoredAt, lostAt, overtook, corrected, reloadAt, snapshotEnd)
        .forEach(out::putLong);
    state.put(SPACE, List.of(new StateEntry(Encoding.key(child), out.finishUncompressed())));
  }

  /** Whether the entry with this source and id is one that the child knows it has sent. */
  boolean sent(String source, long id) {
    return source.equals(child) && id > restoredAt;
  }
}
