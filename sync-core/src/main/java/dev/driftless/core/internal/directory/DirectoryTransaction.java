package dev.driftless.core.internal.directory;

import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Collects changes in memory and, past a budget, in runs of its own. A race between two calls of
 * {@code compareAndSet} is decided at commit, where the loser fails. After a commit the transaction
 * starts afresh; after a failed one it is closed.
 */
final class DirectoryTransaction implements StateTransaction {
  private static final int MAX_SPACE_CHARACTERS = 64;
  private static final int MAX_COMPARED_BYTES = 64 << 10;

  private final DirectoryLease lease;
  private final Lookup lookup;
  private final Scratch scratch;
  private final int bufferBytes;
  private final Map<String, Layers> changes = new HashMap<>();
  private final Map<Slot, Optional<ByteBuffer>> compared = new HashMap<>();
  private long buffered;
  private boolean closed;

  private record Slot(String space, ByteBuffer key) {}

  DirectoryTransaction(DirectoryLease lease, Lookup lookup, Scratch scratch, int bufferBytes) {
    this.lease = lease;
    this.lookup = lookup;
    this.scratch = scratch;
    this.bufferBytes = bufferBytes;
  }

  @Override
  public byte @Nullable [] get(String space, byte[] key) {
    checkOpen();
    return lookup.get(() -> visible(space), key);
  }

  @Override
  public List<StateEntry> scan(String space, byte @Nullable [] after, int limit) {
    checkOpen();
    return lookup.scan(() -> visible(space), after, limit);
  }

  private List<Layers> visible(String space) {
    Layers own = changes.get(space);
    if (own == null) {
      return List.of(lease.committed(space));
    }
    return own.isBottom() ? List.of(own) : List.of(own, lease.committed(space));
  }

  @Override
  public void put(String space, List<StateEntry> entries) {
    Layers own = changesTo(space);
    for (StateEntry entry : entries) {
      buffer(own, entry.key(), new Value.InMemory(entry.value()));
    }
  }

  @Override
  public void remove(String space, List<byte[]> keys) {
    Layers own = changesTo(space);
    for (byte[] key : keys) {
      // A longer key is always absent, and would not fit a run's block.
      if (key.length <= MAX_KEY_BYTES) {
        buffer(own, key.clone(), Value.Removed.KEY);
      }
    }
  }

  @Override
  public void clear(String space) {
    checkWritable(space);
    changes.put(space, new Layers(true, List.of()));
  }

  @Override
  public boolean compareAndSet(String space, byte[] key, byte @Nullable [] expected, byte[] value) {
    checkWritable(space);
    if (value.length > MAX_COMPARED_BYTES) {
      throw new IllegalArgumentException(
          "compareAndSet stores at most " + MAX_COMPARED_BYTES + " bytes, not " + value.length);
    }
    StateEntry entry = new StateEntry(key.clone(), value.clone());
    Slot slot = new Slot(space, ByteBuffer.wrap(entry.key()));
    Optional<ByteBuffer> before;
    byte[] current;
    // The value remembered for the commit must be the one that the comparison rests on.
    do {
      before = committedValue(slot);
      current = get(space, key);
    } while (!before.equals(committedValue(slot)));
    if (!Arrays.equals(current, expected)) {
      return false;
    }
    compared.putIfAbsent(slot, before);
    put(space, List.of(entry));
    return true;
  }

  private Optional<ByteBuffer> committedValue(Slot slot) {
    byte[] key = new byte[slot.key.remaining()];
    slot.key.get(0, key);
    byte[] value = lookup.get(() -> List.of(lease.committed(slot.space)), key);
    return Optional.ofNullable(value).map(ByteBuffer::wrap);
  }

  private Layers changesTo(String space) {
    checkWritable(space);
    return changes.computeIfAbsent(space, unused -> new Layers(false, List.of()));
  }

  private void buffer(Layers own, byte[] key, Value value) {
    buffered += own.put(key, value);
    if (buffered > bufferBytes) {
      lookup.close();
      buffered = Layers.spill(changes.values(), bufferBytes / 2, scratch);
      scratch.deleteAllBut(Layers.runsOf(changes.values()));
    }
  }

  @Override
  public void commit() {
    checkOpen();
    closed = true;
    try {
      lease.commit(changes, scratch, this::checkCompared);
      closed = false;
    } finally {
      discard();
    }
  }

  private void checkCompared() {
    compared.forEach(
        (slot, before) -> {
          if (!before.equals(committedValue(slot))) {
            throw new IllegalStateException(
                "Another transaction under "
                    + lease
                    + " changed a key in the space '"
                    + slot.space
                    + "' after compareAndSet read it. Nothing was committed.");
          }
        });
    // Windows cannot delete the runs that this commit merges while they are open.
    lookup.close();
  }

  private void checkWritable(String space) {
    checkOpen();
    if (space.codePointCount(0, space.length()) > MAX_SPACE_CHARACTERS) {
      throw new IllegalArgumentException(
          "A state space's name has at most " + MAX_SPACE_CHARACTERS + " characters: " + space);
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("This transaction under " + lease + " is closed");
    }
    lease.checkHeld();
  }

  @Override
  public void close() {
    closed = true;
    discard();
  }

  private void discard() {
    changes.clear();
    compared.clear();
    buffered = 0;
    lookup.close();
    scratch.deleteAllBut(List.of());
  }
}
