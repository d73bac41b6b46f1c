package dev.driftless.cdc.internal.queue;

import dev.driftless.cdc.dialect.IdRanges;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import dev.driftless.jdbc.dialect.TableName;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A queue's checkpoint: the exact entries of one unit. Acknowledging it moves the source's register
 * from {@code previous} to {@code unit} and removes them, so it happens once however often it is
 * tried. A register that then says anything else shows that one side was restored from a backup.
 *
 * @param owner a random number for the pipeline's state
 * @param unit a random number for this unit
 * @param counts the {@link RowCounts} after it
 */
record Delivered(
    long owner,
    long previous,
    long unit,
    Map<Long, Long> counts,
    Map<TableName, IdRanges> entries) {
  private static final int VERSION = 1;

  /** Entries past this are named only in memory. After a crash their rows are just sent again. */
  private static final int MAX_BYTES = 50_000;

  Checkpoint checkpoint() {
    Bytes out =
        Stored.begin(256).putLong(owner).putLong(previous).putLong(unit).putInt(counts.size());
    counts.forEach((table, rows) -> out.putLong(table).putLong(rows));
    entries.forEach(
        (queue, ranges) -> {
          int count = Math.min(ranges.count(), (MAX_BYTES - out.size()) / 16);
          if (count > 0) {
            Stored.putString(Stored.putString(out.putInt(count), queue.schema()), queue.name());
            IntStream.range(0, count)
                .forEach(i -> out.putLong(ranges.first(i)).putLong(ranges.last(i)));
          }
        });
    return Checkpoint.of(VERSION, out.putInt(0).toArray());
  }

  static Delivered of(Checkpoint checkpoint) {
    Stored in = new Stored(checkpoint.data(), "trigger queue checkpoint");
    Delivered delivered =
        new Delivered(
            in.nextLong(),
            in.nextLong(),
            in.nextLong(),
            new LinkedHashMap<>(),
            new LinkedHashMap<>());
    for (int left = in.nextInt(); left > 0; left--) {
      delivered.counts.put(in.nextLong(), in.nextLong());
    }
    for (int count = in.nextInt(); count > 0; count = in.nextInt()) {
      IdRanges ranges = new IdRanges();
      delivered.entries.put(new TableName(in.nextString(), in.nextString()), ranges);
      for (int i = 0; i < count; i++) {
        ranges.add(in.nextLong(), in.nextLong());
      }
    }
    return delivered;
  }
}
