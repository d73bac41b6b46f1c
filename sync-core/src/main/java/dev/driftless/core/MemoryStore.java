package dev.driftless.core;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The state of one run that need not outlive it. It has one holder, who uses it as its lease. */
final class MemoryStore implements StateStore, Lease {
  private final Map<String, NavigableMap<byte[], byte[]>> committed = new HashMap<>();

  @Override
  public Optional<Lease> acquire(String pipeline, Duration term) {
    return Optional.of(this);
  }

  @Override
  public StateView view(String pipeline) {
    return begin();
  }

  @Override
  public StateTransaction begin() {
    return new Transaction();
  }

  @Override
  public boolean renew() {
    return true;
  }

  @Override
  public void close() {}

  /** Reads give committed state only, which is all that a run without durable state asks for. */
  private final class Transaction implements StateTransaction {
    private final List<Runnable> changes = new ArrayList<>();

    private NavigableMap<byte[], byte[]> space(String name) {
      return committed.computeIfAbsent(name, absent -> new TreeMap<>(Arrays::compareUnsigned));
    }

    @Override
    public byte @Nullable [] get(String space, byte[] key) {
      synchronized (MemoryStore.this) {
        return space(space).get(key);
      }
    }

    @Override
    public List<StateEntry> scan(String space, byte @Nullable [] after, int limit) {
      synchronized (MemoryStore.this) {
        return (after == null ? space(space) : space(space).tailMap(after, false))
            .entrySet().stream()
                .limit(limit)
                .map(e -> new StateEntry(e.getKey(), e.getValue()))
                .toList();
      }
    }

    @Override
    public void put(String space, List<StateEntry> entries) {
      changes.add(() -> entries.forEach(entry -> space(space).put(entry.key(), entry.value())));
    }

    @Override
    public void remove(String space, List<byte[]> keys) {
      changes.add(() -> keys.forEach(space(space)::remove));
    }

    @Override
    public void clear(String space) {
      changes.add(() -> committed.remove(space));
    }

    @Override
    public boolean compareAndSet(
        String space, byte[] key, byte @Nullable [] expected, byte[] value) {
      boolean holds = Arrays.equals(get(space, key), expected);
      if (holds) {
        put(space, List.of(new StateEntry(key, value)));
      }
      return holds;
    }

    @Override
    public void commit() {
      synchronized (MemoryStore.this) {
        changes.forEach(Runnable::run);
      }
      close();
    }

    @Override
    public void close() {
      changes.clear();
    }
  }
}
