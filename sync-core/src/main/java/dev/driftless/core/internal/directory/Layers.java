package dev.driftless.core.internal.directory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One space's content, or one transaction's changes to it: entries in memory on top of runs. Not
 * thread-safe. Once in a manifest it is only read, and a commit changes a copy.
 */
final class Layers {
  /** What an entry takes on the heap besides its bytes: a tree node, a value and two arrays. */
  private static final int ENTRY_OVERHEAD = 96;

  private static final int RUNS_PER_TIER = 4;

  private final NavigableMap<byte[], Value> recent = new TreeMap<>(Arrays::compareUnsigned);
  private final List<Run> runs = new ArrayList<>();
  private final boolean bottom;
  private long weight;

  /**
   * @param bottom whether nothing lies beneath these layers, so that a removal need not outlast the
   *     entry it hides
   * @param runs newest first
   */
  Layers(boolean bottom, List<Run> runs) {
    this.bottom = bottom;
    this.runs.addAll(runs);
  }

  boolean isBottom() {
    return bottom;
  }

  boolean isEmpty() {
    return recent.isEmpty() && runs.isEmpty();
  }

  NavigableMap<byte[], Value> recent() {
    return Collections.unmodifiableNavigableMap(recent);
  }

  /** The entries in memory at and after a key. */
  Cursor recentFrom(byte[] first) {
    Iterator<Map.Entry<byte[], Value>> entries = recent.tailMap(first).entrySet().iterator();
    return () -> entries.hasNext() ? entries.next() : null;
  }

  static List<Run> runsOf(Collection<Layers> spaces) {
    List<Run> runs = new ArrayList<>();
    spaces.forEach(space -> runs.addAll(space.runs));
    return runs;
  }

  List<Run> runs() {
    return Collections.unmodifiableList(runs);
  }

  /** Returns the heap that this added, which may be negative. */
  long put(byte[] key, Value value) {
    boolean hidesNothing = value == Value.Removed.KEY && bottom && runs.isEmpty();
    Value replaced = hidesNothing ? recent.remove(key) : recent.put(key, value);
    long added = (hidesNothing ? 0 : weigh(key, value)) - weigh(key, replaced);
    weight += added;
    return added;
  }

  private static long weigh(byte[] key, @Nullable Value value) {
    return value == null ? 0 : (long) ENTRY_OVERHEAD + key.length + value.length();
  }

  /** These committed layers with a transaction's changes on top. */
  Layers with(Layers changes, Scratch scratch) {
    Layers result = new Layers(true, changes.bottom ? List.of() : runs);
    if (!changes.bottom) {
      recent.forEach(result::put);
    }
    if (!changes.runs.isEmpty()) {
      result.flush(scratch);
      result.runs.addAll(0, changes.runs);
      result.merge(scratch);
    }
    changes.recent.forEach(result::put);
    return result;
  }

  /** Moves the heaviest spaces to disk until the rest fit a budget, and returns their weight. */
  static long spill(Collection<Layers> spaces, long budget, Scratch scratch) {
    long total = spaces.stream().mapToLong(space -> space.weight).sum();
    while (total > budget) {
      Layers heaviest = Collections.max(spaces, Comparator.comparingLong(space -> space.weight));
      total -= heaviest.weight;
      heaviest.flush(scratch);
      heaviest.merge(scratch);
    }
    return total;
  }

  private void flush(Scratch scratch) {
    runs.addAll(0, scratch.write(recentFrom(new byte[0]), bottom && runs.isEmpty()));
    recent.clear();
    weight = 0;
  }

  /**
   * Merges a run with all newer ones once they are three times its size. That keeps both the number
   * of runs and the rewrites of an entry logarithmic. The run at the very bottom is merged as soon
   * as they equal it, because only that frees the disk of overwritten and removed entries.
   */
  private void merge(Scratch scratch) {
    int count = 0;
    long newer = 0;
    for (int i = 0; i < runs.size(); i++) {
      long size = runs.get(i).fileBytes();
      if (newer >= (bottom && i == runs.size() - 1 ? size : size * (RUNS_PER_TIER - 1))) {
        count = i + 1;
      }
      newer += size;
    }
    if (count > 0) {
      List<Run> inputs = runs.subList(0, count);
      List<Run> merged = scratch.merge(inputs, bottom && count == runs.size());
      inputs.clear();
      runs.addAll(0, merged);
    }
  }
}
