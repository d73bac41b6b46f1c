package dev.driftless.cdc.internal.watermark;

import dev.driftless.core.Rows;
import dev.driftless.core.internal.Digests;
import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.LongStream;

/**
 * A bag of 64-bit digests of rows. Past its limit it keeps only their sum, so that memory stays
 * bounded. For one thread.
 */
final class RowDigests {
  static final int LIMIT = 2_000_000;

  private final MessageDigest sha = Digests.newSha256();
  private final BitSet taken = new BitSet();
  private long[] digests = new long[64];
  private int size;
  private long count;
  private long sum;
  private boolean sorted = true;

  long digest(Rows rows, int row) {
    sha.update((byte) (rows.isDeletion(row) ? 1 : 0));
    sha.update(rows.data(), rows.start(row), rows.size(row));
    return Bytes.longAt(sha.digest(), 0);
  }

  void add(long digest) {
    count++;
    sum += digest;
    if (size < LIMIT) {
      digests =
          size < digests.length
              ? digests
              : Arrays.copyOf(digests, Math.min(LIMIT, Math.max(64, size * 2)));
      digests[size++] = digest;
      sorted = false;
    }
  }

  /** Uses up one equal digest, if any is left. Rows without a key can be alike, and each counts. */
  boolean take(long digest) {
    sort();
    int first = 0;
    for (int end = size; first < end; ) {
      int middle = (first + end) >>> 1;
      if (digests[middle] < digest) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    int free = first < size && digests[first] == digest ? taken.nextClearBit(first) : size;
    if (free >= size || digests[free] != digest) {
      return false;
    }
    taken.set(free);
    return true;
  }

  private void sort() {
    if (!sorted) {
      Arrays.sort(digests, 0, size);
      sorted = true;
    }
  }

  boolean isWhole() {
    return count == size;
  }

  boolean hasSameRowsAs(RowDigests other) {
    return count == other.count && sum == other.sum;
  }

  byte[] encode() {
    sort();
    Bytes out = Stored.begin(32 + 8 * size).putLong(count).putLong(sum).putInt(size);
    Arrays.stream(digests, 0, size).forEach(out::putLong);
    return out.toArray();
  }

  static RowDigests decode(byte[] value) {
    Stored in = new Stored(value, "watermark window");
    RowDigests bag = new RowDigests();
    bag.count = in.nextLong();
    bag.sum = in.nextLong();
    bag.size = in.nextInt();
    bag.digests = LongStream.generate(in::nextLong).limit(bag.size).toArray();
    return bag;
  }
}
