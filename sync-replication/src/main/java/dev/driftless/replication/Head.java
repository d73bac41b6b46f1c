package dev.driftless.replication;

import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Where a node's log and its link to its parent stand. A copy is for one thread. */
final class Head {
  private static final String SPACE = "node";
  private static final byte[] KEY = Encoding.key("head");

  /** A table's last entry, its source, and the last entry from any other source. */
  private record Latest(long id, String source, long otherId) {}

  long last;

  /** The entries up to here are in the {@link Versions}. */
  long indexed;

  /** The tables have changed in ways that the log before this id does not tell. */
  long resetAt;

  /** Deletions up to here may have been taken out of the {@link Versions}. */
  long forgotten;

  long pulled;
  long pushed;

  /** Counts the captured units, so that a host knows if another has left one unacknowledged. */
  long captures;

  boolean needsReload;
  private final Map<String, Latest> tables = new TreeMap<>();

  static Head read(StateView state) {
    Head head = new Head();
    byte[] value = state.get(SPACE, KEY);
    if (value != null) {
      WireReader in = Encoding.open(value);
      head.last = in.nextLong();
      head.indexed = in.nextLong();
      head.resetAt = in.nextLong();
      head.forgotten = in.nextLong();
      head.pulled = in.nextLong();
      head.pushed = in.nextLong();
      head.captures = in.nextLong();
      head.needsReload = in.nextBoolean();
      in.nextList(
              () ->
                  Map.entry(
                      in.nextString(), new Latest(in.nextLong(), in.nextString(), in.nextLong())))
          .forEach(table -> head.tables.put(table.getKey(), table.getValue()));
    }
    return head;
  }

  void store(StateTransaction state) {
    WireWriter out = Encoding.begin();
    LongStream.of(last, indexed, resetAt, forgotten, pulled, pushed, captures)
        .forEach(out::putLong);
    out.putBoolean(needsReload).putInt(tables.size());
    tables.forEach(
        (table, latest) ->
            out.putString(table)
                .putLong(latest.id())
                .putString(latest.source())
                .putLong(latest.otherId()));
    state.put(SPACE, List.of(new StateEntry(KEY, out.finishUncompressed())));
  }

  void note(Logged logged) {
    last = logged.id();
    if (logged.isNews()) {
      Latest before = tables.getOrDefault(logged.entry().table(), new Latest(0, "", 0));
      tables.put(
          logged.entry().table(),
          new Latest(
              last,
              logged.source(),
              before.source().equals(logged.source()) ? before.otherId() : before.id()));
    }
  }

  /**
   * Whether anyone but this neighbor has changed a table after an id. If not, nothing can conflict.
   */
  boolean hasOthersAfter(String table, String neighbor, long id) {
    Latest latest = tables.get(table);
    return latest != null
        && (latest.source().equals(neighbor) ? latest.otherId() : latest.id()) > id;
  }
}
