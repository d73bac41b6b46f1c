package dev.driftless.core;

import dev.driftless.core.internal.RowKeys;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The state entries that go with a unit's rows, held until it is known which were rejected. */
final class RowStates {
  private record Slot(String space, ByteBuffer key) {}

  private record RowId(String table, ByteBuffer key) {
    static RowId of(Row row) {
      TableSchema schema = row.schema();
      int[] positions =
          schema.key().isEmpty()
              ? IntStream.range(0, schema.columns().size()).toArray()
              : schema.keyPositions();
      return new RowId(row.table(), ByteBuffer.wrap(RowKeys.of(row, positions)));
    }
  }

  private record Change(@Nullable RowId row, boolean removal, StateEntry entry) {}

  private final Map<Slot, Change> changes = new LinkedHashMap<>();
  private final Set<RowId> rejected = new HashSet<>();

  /**
   * Adds the entries of a page.
   *
   * @param source the rows as the detector gave them
   * @param shaped the same rows as the destination gets them
   * @param dropped the source rows that are not among those
   */
  void add(Rows source, Rows shaped, BitSet dropped, String space, List<StateEntry> entries) {
    for (int i = 0, sent = 0; i < source.count(); i++) {
      StateEntry entry = entries.get(i);
      RowId row = dropped.get(i) ? null : RowId.of(shaped.get(sent++));
      changes.put(
          new Slot(space, ByteBuffer.wrap(entry.key())),
          new Change(row, source.isDeletion(i), entry));
    }
  }

  /** Forgets earlier rejects of these keys, since the last row for a key counts. */
  void sentAgain(Rows rows) {
    if (!rejected.isEmpty() && !rows.schema().key().isEmpty()) {
      rows.forEach(row -> rejected.remove(RowId.of(row)));
    }
  }

  void rejected(Reject reject) {
    if (!changes.isEmpty()) {
      rejected.add(RowId.of(reject.row()));
    }
  }

  void storeIn(StateTransaction state) {
    Map<String, List<StateEntry>> puts = new HashMap<>();
    Map<String, List<byte[]>> removals = new HashMap<>();
    changes.forEach(
        (slot, change) -> {
          if (rejected.contains(change.row())) {
            return;
          }
          if (change.removal()) {
            removals
                .computeIfAbsent(slot.space(), s -> new ArrayList<>())
                .add(change.entry().key());
          } else {
            puts.computeIfAbsent(slot.space(), s -> new ArrayList<>()).add(change.entry());
          }
        });
    puts.forEach(state::put);
    removals.forEach(state::remove);
  }
}
