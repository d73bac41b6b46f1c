package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The stored place of one stream. Every unit moves it by compare-and-set to a value that no other
 * unit writes, so after a doubtful commit it tells whether that unit took effect.
 */
final class Position {
  private static final AtomicLong LAST_EPOCH = new AtomicLong();

  private final String space;
  private final String stream;
  private final long epoch;
  private byte @Nullable [] stored;
  private @Nullable Checkpoint checkpoint;
  private long units;
  private long batches;

  /** The place of a stream for which nothing is stored. */
  Position(String space, String stream, long epoch) {
    this.space = space;
    this.stream = stream;
    this.epoch = epoch;
  }

  /** Reads a place, and starts an epoch that is later than the stored one, whatever the clock. */
  static Position read(StateView state, String space, String stream) {
    byte[] stored = state.get(space, stream.getBytes(UTF_8));
    Checkpoint checkpoint = null;
    long least = System.currentTimeMillis() * 1000;
    if (stored != null) {
      Stored in = new Stored(stored, "checkpoint");
      checkpoint = in.nextByte() == 0 ? null : Checkpoint.of(in.nextInt(), in.nextBytes());
      least = Math.max(least, in.nextLong() + 1);
    }
    long epoch = LAST_EPOCH.accumulateAndGet(least, (last, floor) -> Math.max(last + 1, floor));
    Position position = new Position(space, stream, epoch);
    position.stored = stored;
    position.checkpoint = checkpoint;
    return position;
  }

  String stream() {
    return stream;
  }

  long epoch() {
    return epoch;
  }

  @Nullable Checkpoint checkpoint() {
    return checkpoint;
  }

  ChangeBatch nextBatch(Rows rows, Purpose purpose, boolean netChanges, boolean startsTable) {
    return new ChangeBatch(rows, purpose, stream, epoch, batches++, netChanges, startsTable, false);
  }

  /** Moves to a checkpoint within a transaction. If that does not commit, this object is spent. */
  void move(@Nullable Checkpoint to, StateTransaction state) {
    Bytes out = Stored.begin(64).putByte(to == null ? 0 : 1);
    if (to != null) {
      Stored.putBytes(out.putInt(to.version()), to.data());
    }
    byte[] next = out.putLong(epoch).putLong(++units).toArray();
    if (!state.compareAndSet(space, stream.getBytes(UTF_8), stored, next)) {
      throw new PassingFault("The checkpoint of " + stream + " has moved since it was read");
    }
    stored = next;
    checkpoint = to;
  }

  /** Whether the last move was committed. */
  boolean isStoredIn(StateView state) {
    return Arrays.equals(state.get(space, stream.getBytes(UTF_8)), stored);
  }
}
