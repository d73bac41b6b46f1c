package dev.driftless.core.internal.directory;

import dev.driftless.core.StateEntry;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets and scans through a stack of layers, newest first, for one thread. The files of the last
 * read stay open for the next. It can be used again after closing.
 */
final class Lookup implements AutoCloseable {
  private final OpenRuns open;

  Lookup(Path folder) {
    open = new OpenRuns(folder);
  }

  byte @Nullable [] get(Supplier<List<Layers>> current, byte[] key) {
    return read(current, stack -> Optional.ofNullable(find(stack, key).load())).orElse(null);
  }

  List<StateEntry> scan(Supplier<List<Layers>> current, byte @Nullable [] after, int limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("A scan's limit cannot be negative: " + limit);
    }
    // No key lies between a key and the same with a zero byte added.
    byte[] first = after == null ? new byte[0] : Arrays.copyOf(after, after.length + 1);
    return read(current, stack -> page(stack, first, limit));
  }

  /** A commit may delete a run before it is opened here. The newer layers then hold its content. */
  private <T> T read(Supplier<List<Layers>> current, Function<List<Layers>, T> reading) {
    List<Layers> stack = current.get();
    while (true) {
      List<Run> runs = Layers.runsOf(stack);
      open.closeAllBut(runs);
      try {
        return reading.apply(stack);
      } catch (UncheckedIOException e) {
        stack = current.get();
        if (Layers.runsOf(stack).containsAll(runs)) {
          throw e;
        }
      }
    }
  }

  private Value find(List<Layers> stack, byte[] key) {
    for (Layers layers : stack) {
      Value recent = layers.recent().get(key);
      if (recent != null) {
        return recent;
      }
      for (Run run : layers.runs()) {
        Map.Entry<byte[], Value> entry = open.reader(run).from(key).next();
        if (entry != null && Arrays.equals(entry.getKey(), key)) {
          return entry.getValue();
        }
      }
    }
    return Value.Removed.KEY;
  }

  private List<StateEntry> page(List<Layers> stack, byte[] first, int limit) {
    List<Cursor> cursors = new ArrayList<>();
    for (Layers layers : stack) {
      cursors.add(layers.recentFrom(first));
      layers.runs().forEach(run -> cursors.add(open.reader(run).from(first)));
    }
    Cursor merged = new MergingCursor(cursors);
    List<StateEntry> page = new ArrayList<>();
    while (page.size() < limit) {
      Map.Entry<byte[], Value> entry = merged.next();
      if (entry == null) {
        break;
      }
      byte[] value = entry.getValue().load();
      if (value != null) {
        page.add(new StateEntry(entry.getKey(), value));
      }
    }
    return page;
  }

  @Override
  public void close() {
    open.close();
  }
}
