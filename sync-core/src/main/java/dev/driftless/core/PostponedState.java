package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.TemporaryFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that keeps its changes back for as long as it can, so that the store has none open
 * while a destination is waited for. A server would end an idle one, and in some stores it would
 * block all others.
 */
final class PostponedState implements StateTransaction {
  private record Key(String space, ByteBuffer bytes) {}

  private final Lease lease;
  private final StateView committed;
  private final List<Consumer<StateTransaction>> changes = new ArrayList<>();
  private final Map<Key, Supplier<? extends byte @Nullable []>> latest = new HashMap<>();
  private final TemporaryFile values = new TemporaryFile();
  private @Nullable StateTransaction begun;

  PostponedState(Lease lease, StateView committed) {
    this.lease = lease;
    this.committed = committed;
  }

  /** The store's own transaction, with the changes so far. */
  StateTransaction begin() {
    StateTransaction open = begun != null ? begun : lease.begin();
    begun = open;
    changes.forEach(change -> change.accept(open));
    changes.clear();
    latest.clear();
    return open;
  }

  @Override
  public byte @Nullable [] get(String space, byte[] key) {
    Supplier<? extends byte @Nullable []> changed =
        latest.get(new Key(space, ByteBuffer.wrap(key)));
    return changed != null ? changed.get() : (begun != null ? begun : committed).get(space, key);
  }

  @Override
  public void put(String space, List<StateEntry> entries) {
    Map<ByteBuffer, Supplier<byte[]>> kept = new LinkedHashMap<>();
    entries.forEach(entry -> kept.put(ByteBuffer.wrap(entry.key()), values.keep(entry.value())));
    kept.forEach((key, value) -> latest.put(new Key(space, key), value));
    changes.add(
        state ->
            state.put(
                space,
                kept.entrySet().stream()
                    .map(entry -> new StateEntry(entry.getKey().array(), entry.getValue().get()))
                    .toList()));
  }

  @Override
  public void remove(String space, List<byte[]> keys) {
    keys.forEach(key -> latest.put(new Key(space, ByteBuffer.wrap(key)), () -> null));
    changes.add(state -> state.remove(space, keys));
  }

  @Override
  public boolean compareAndSet(String space, byte[] key, byte @Nullable [] expected, byte[] value) {
    if (!Arrays.equals(get(space, key), expected)) {
      return false;
    }
    latest.put(new Key(space, ByteBuffer.wrap(key)), () -> value);
    changes.add(
        state -> {
          if (!state.compareAndSet(space, key, expected, value)) {
            throw new PassingFault(
                "The state of " + new String(key, UTF_8) + " has changed since it was read");
          }
        });
    return true;
  }

  @Override
  public List<StateEntry> scan(String space, byte @Nullable [] after, int limit) {
    return begin().scan(space, after, limit);
  }

  @Override
  public void clear(String space) {
    begin().clear(space);
  }

  @Override
  public void commit() {
    begin().commit();
  }

  @Override
  public void close() {
    try (values;
        StateTransaction open = begun) {
      changes.clear();
    }
  }
}
