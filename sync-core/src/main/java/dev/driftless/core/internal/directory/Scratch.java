package dev.driftless.core.internal.directory;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes one transaction's runs, and owns them until a manifest names them. */
final class Scratch {
  private final Path folder;
  private final int blockBytes;
  private final Garbage garbage;
  private final Set<Path> owned = new HashSet<>();

  Scratch(Path folder, int blockBytes, Garbage garbage) {
    this.folder = folder;
    this.blockBytes = blockBytes;
    this.garbage = garbage;
  }

  /** Returns the new run, or none if there was nothing to write. */
  List<Run> write(Cursor entries, boolean dropRemovals) {
    Map.Entry<byte[], Value> entry = next(entries, dropRemovals);
    if (entry == null) {
      return List.of();
    }
    UUID id = UUID.randomUUID();
    Path file = Run.file(folder, id);
    owned.add(file);
    try (RunWriter writer = new RunWriter(folder, id, blockBytes)) {
      for (; entry != null; entry = next(entries, dropRemovals)) {
        writer.add(entry.getKey(), entry.getValue());
      }
      return List.of(writer.finish());
    } catch (IOException e) {
      throw Disk.failure("write", file, e);
    }
  }

  private static Map.@Nullable Entry<byte[], Value> next(Cursor entries, boolean dropRemovals) {
    Map.Entry<byte[], Value> entry = entries.next();
    while (dropRemovals && entry != null && entry.getValue() == Value.Removed.KEY) {
      entry = entries.next();
    }
    return entry;
  }

  List<Run> merge(List<Run> newestFirst, boolean dropRemovals) {
    try (OpenRuns open = new OpenRuns(folder)) {
      List<Cursor> cursors = new ArrayList<>();
      newestFirst.forEach(run -> cursors.add(open.reader(run).from(new byte[0])));
      return write(new MergingCursor(cursors), dropRemovals);
    }
  }

  boolean isEmpty() {
    return owned.isEmpty();
  }

  /** Gives up runs that a manifest may name from now on. */
  void release(List<Run> runs) {
    owned.removeAll(Run.files(folder, runs));
  }

  void deleteAllBut(List<Run> runs) {
    Set<Path> unused = new HashSet<>(owned);
    unused.removeAll(Run.files(folder, runs));
    owned.removeAll(unused);
    garbage.delete(unused);
  }
}
