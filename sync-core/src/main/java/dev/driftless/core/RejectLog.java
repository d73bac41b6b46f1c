package dev.driftless.core;

import dev.driftless.core.internal.Digests;
import dev.driftless.core.internal.RowKeys;
import dev.driftless.core.internal.Scans;
import dev.driftless.core.internal.Stored;
import dev.driftless.core.internal.StoredRows;
import dev.driftless.core.value.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pipeline's stored rejects, one for each key. Thread-safe. */
final class RejectLog {
  private static final String SPACE = ".rejects";
  private static final int TABLE_BYTES = 8;

  /** The stored keys of each table when the run began. */
  private final Map<ByteBuffer, Set<ByteBuffer>> earlier = new ConcurrentHashMap<>();

  /**
   * Those and the keys stored since. One that has gone may linger, which costs a needless removal.
   */
  private final Map<ByteBuffer, Set<ByteBuffer>> known = new ConcurrentHashMap<>();

  RejectLog(StateView state) {
    forEach(
        state,
        (key, reject) -> {
          note(earlier, key);
          note(known, key);
        });
  }

  static void forEach(StateView state, BiConsumer<byte[], Reject> action) {
    Scans.forEach(state, SPACE, 100, entry -> action.accept(entry.key(), decode(entry.value())));
  }

  static List<Reject> first(StateView state, int count) {
    return state.scan(SPACE, null, count).stream().map(entry -> decode(entry.value())).toList();
  }

  boolean mayHaveAny() {
    return !known.isEmpty();
  }

  static long count(StateView state) {
    long[] count = {0};
    Scans.forEach(state, SPACE, 100, entry -> count[0]++);
    return count[0];
  }

  private static void note(Map<ByteBuffer, Set<ByteBuffer>> keys, byte[] key) {
    keys.computeIfAbsent(
            ByteBuffer.wrap(key, 0, TABLE_BYTES), table -> ConcurrentHashMap.newKeySet())
        .add(ByteBuffer.wrap(key));
  }

  void store(List<Reject> rejects, StateTransaction state) {
    Map<ByteBuffer, StateEntry> entries = new LinkedHashMap<>();
    for (Reject reject : rejects) {
      byte[] key = key(reject.row(), table(reject.table()));
      note(known, key);
      entries.put(ByteBuffer.wrap(key), new StateEntry(key, encode(reject)));
    }
    if (!entries.isEmpty()) {
      state.put(SPACE, List.copyOf(entries.values()));
    }
  }

  /** Removes the rejects that these rows supersede. */
  void retire(Rows rows, Purpose purpose, Supplier<StateTransaction> state) {
    // Within one load, a second row with the same key is no newer than the first.
    Map<ByteBuffer, Set<ByteBuffer>> tables = purpose == Purpose.CHANGES ? known : earlier;
    if (tables.isEmpty() || purpose == Purpose.REPLAY || purpose == Purpose.KEYS) {
      return;
    }
    ByteBuffer table = table(rows.schema().name());
    Set<ByteBuffer> keys = tables.getOrDefault(table, Set.of());
    List<byte[]> retired =
        keys.isEmpty()
            ? List.of()
            : rows.stream()
                .map(row -> key(row, table))
                .filter(key -> keys.contains(ByteBuffer.wrap(key)))
                .toList();
    if (!retired.isEmpty()) {
      remove(retired, state.get());
    }
  }

  boolean has(Row row, StateView state) {
    if (!mayHaveAny()) {
      return false;
    }
    ByteBuffer table = table(row.table());
    byte[] key = key(row, table);
    return known.getOrDefault(table, Set.of()).contains(ByteBuffer.wrap(key))
        && state.get(SPACE, key) != null;
  }

  /**
   * Removes a table's rejects, as a new load brings each of those rows again or not at all. A
   * rejected deletion stays, unless the load removes other rows itself.
   */
  void retireAll(String table, Purpose purpose, Supplier<StateTransaction> state) {
    earlier.remove(table(table));
    List<byte[]> retired = new ArrayList<>();
    Set<ByteBuffer> keys = known.getOrDefault(table(table), Set.of());
    for (byte[] key : keys.stream().map(ByteBuffer::array).toList()) {
      byte[] value = purpose == Purpose.REPLACE ? null : state.get().get(SPACE, key);
      if (value != null && decode(value).row().isDeletion()) {
        note(earlier, key);
      } else {
        retired.add(key);
      }
    }
    if (!retired.isEmpty()) {
      remove(retired, state.get());
    }
  }

  /** Removes a reject and returns it, if it is there. */
  static Optional<Reject> take(byte[] key, StateTransaction state) {
    Optional<Reject> reject = Optional.ofNullable(state.get(SPACE, key)).map(RejectLog::decode);
    remove(List.of(key), state);
    return reject;
  }

  private static void remove(List<byte[]> keys, StateTransaction state) {
    if (!keys.isEmpty()) {
      state.remove(SPACE, keys);
    }
  }

  private static ByteBuffer table(String name) {
    return ByteBuffer.wrap(Digests.sha256(name), 0, TABLE_BYTES);
  }

  private static byte[] key(Row row, ByteBuffer table) {
    int[] key = row.schema().keyPositions();
    // Rows without a key may be alike, and each must be kept.
    byte[] digest =
        key.length == 0
            ? Digests.sha256(UUID.randomUUID().toString())
            : Digests.sha256(RowKeys.of(row, key));
    table.get(0, digest, 0, TABLE_BYTES);
    return digest;
  }

  static byte[] encodeAll(List<Reject> rejects) {
    Bytes out = Stored.begin(64).putInt(rejects.size());
    rejects.forEach(reject -> Stored.putBytes(out, encode(reject)));
    return out.toArray();
  }

  static List<Reject> decodeAll(byte[] value) {
    Stored in = new Stored(value, "list of rejects");
    return IntStream.range(0, in.nextInt()).mapToObj(i -> decode(in.nextBytes())).toList();
  }

  private static byte[] encode(Reject reject) {
    Bytes out = Stored.begin(2048);
    StoredRows.write(reject.row().page(), out);
    Stream.of(reject.key(), reject.column(), reject.sqlState(), reject.reason())
        .forEach(text -> Stored.putString(out, text));
    return out.putByte(reject.replayable() ? 1 : 0).toArray();
  }

  private static Reject decode(byte[] value) {
    Stored in = new Stored(value, "reject");
    return new Reject(
        StoredRows.read(in, 0).get(0),
        in.nextString(),
        in.nextString(),
        in.nextString(),
        in.nextString(),
        in.nextByte() != 0);
  }
}
