package dev.driftless.core.internal.directory;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Several layers as one: for each key, the entry of the newest layer that has it. */
final class MergingCursor implements Cursor {
  private record Head(Map.Entry<byte[], Value> entry, int age, Cursor rest)
      implements Comparable<Head> {
    @Override
    public int compareTo(Head other) {
      int byKey = Arrays.compareUnsigned(entry.getKey(), other.entry.getKey());
      return byKey != 0 ? byKey : Integer.compare(age, other.age);
    }
  }

  private final PriorityQueue<Head> heads = new PriorityQueue<>();
  private byte @Nullable [] lastKey;

  MergingCursor(List<Cursor> newestFirst) {
    for (int age = 0; age < newestFirst.size(); age++) {
      advance(newestFirst.get(age), age);
    }
  }

  @Override
  public Map.@Nullable Entry<byte[], Value> next() {
    for (Head head = heads.poll(); head != null; head = heads.poll()) {
      advance(head.rest, head.age);
      if (!Arrays.equals(head.entry.getKey(), lastKey)) {
        lastKey = head.entry.getKey();
        return head.entry;
      }
    }
    return null;
  }

  private void advance(Cursor cursor, int age) {
    Map.Entry<byte[], Value> entry = cursor.next();
    if (entry != null) {
      heads.add(new Head(entry, age, cursor));
    }
  }
}
