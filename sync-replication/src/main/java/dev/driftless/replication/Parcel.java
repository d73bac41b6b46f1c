package dev.driftless.replication;

import dev.driftless.core.internal.Spill;
import dev.driftless.core.internal.compare.ReadAhead;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Entries that are applied together, while they wait in a temporary file. For one thread at a time;
 * whoever makes one closes it.
 */
final class Parcel implements AutoCloseable {
  private static final int WORTH_A_THREAD = 10_000;

  /** The id in the sender's log that it follows. */
  final long after;

  /** The tables that it names. */
  final Set<String> tables = new HashSet<>();

  private final Spill entries = new Spill();
  private final int maxBytes;
  private Cursor cursor;
  private long records;

  Parcel(long after, int maxBytes) {
    this.after = after;
    this.maxBytes = maxBytes;
    this.cursor = Cursor.after(after);
  }

  void add(Entry entry) {
    cursor = entry.cursor();
    if (!entry.table().isEmpty()) {
      tables.add(entry.table());
      records += entry.count();
      entries.add(Entry.request(List.of(entry)));
    }
  }

  Cursor cursor() {
    return cursor;
  }

  boolean isSnapshot() {
    return cursor.snapshot() != 0;
  }

  int count() {
    return entries.count();
  }

  Entry get(int index) {
    return Entry.of(entries.get(index).get(0), maxBytes).get(0);
  }

  void forEach(Consumer<Entry> action) {
    IntStream.range(0, count()).mapToObj(this::get).forEach(action);
  }

  /** The same, while another thread unpacks the rows of the next entry. */
  void forEachUnpacked(Consumer<Entry> action) {
    if (records < WORTH_A_THREAD) {
      forEach(action);
      return;
    }
    ReadAhead.forEach(
        next ->
            forEach(
                entry -> {
                  if (entry.count() > 0) {
                    entry.rows();
                  }
                  next.accept(entry);
                }),
        action);
  }

  @Override
  public void close() {
    entries.close();
  }
}
