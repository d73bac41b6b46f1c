package dev.driftless.replication;

import dev.driftless.core.PassingFault;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads and changes the entries of a node's log in its state store. */
record ChangeLog(StateView state) {
  private static final String ENTRIES = "log";
  private static final String ROWS = "log.rows";

  Stream<Logged> after(long id) {
    return Encoding.scan(state, ENTRIES, Encoding.key(id), 200)
        .map(entry -> Logged.decode(entry.value()));
  }

  /** At most so many entries between two ids. */
  Stream<Logged> upTo(long after, long last, int limit) {
    return after(after).takeWhile(logged -> logged.id() <= last).limit(limit);
  }

  /** The id after which the log has every entry. */
  long start(Head head) {
    return after(0).findFirst().map(Logged::previous).orElse(head.last);
  }

  /** Whether this is an id of the log's own history, and no entry after it has been purged. */
  boolean continues(long id, Head head) {
    return id == head.last
        || after(id).findFirst().filter(next -> next.previous() == id).isPresent();
  }

  Entry load(Logged logged) {
    byte[] rows = state.get(ROWS, Encoding.key(logged.id()));
    if (rows == null) {
      throw new PassingFault("The change log was purged while it was read");
    }
    return logged.entry().with(new Payload(rows, Encoding.ANY_SIZE));
  }

  Optional<Entry> find(long id) {
    return Optional.ofNullable(state.get(ENTRIES, Encoding.key(id)))
        .map(Logged::decode)
        .map(this::load);
  }

  static void put(StateTransaction state, Logged logged) {
    state.put(ENTRIES, List.of(new StateEntry(Encoding.key(logged.id()), logged.encode())));
  }

  /** Stores a new entry with its rows. */
  static void add(StateTransaction state, Logged logged, Payload rows) {
    byte[] key = Encoding.key(logged.id());
    state.add(
        Map.of(
            ENTRIES,
            List.of(new StateEntry(key, logged.encode())),
            ROWS,
            logged.entry().count() > 0 ? List.of(new StateEntry(key, rows.bytes())) : List.of()));
  }

  static void remove(StateTransaction state, List<Logged> entries) {
    List<byte[]> keys = entries.stream().map(logged -> Encoding.key(logged.id())).toList();
    state.remove(ENTRIES, keys);
    state.remove(ROWS, keys);
  }
}
