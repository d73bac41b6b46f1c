package dev.driftless.core;

import dev.driftless.core.internal.RowKeys;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The state entries that go with a unit's rows, held until it is known which were rejected. */
final class RowStates {
  private record Slot(String space, ByteBuffer key) {}

  private record RowId(String table, ByteBuffer key) {
    static RowId of(Row row) {
      return new RowId(row.table(), ByteBuffer.wrap(RowKeys.of(row, row.schema().keyPositions())));
    }
  }

  private record Change(RowId row, boolean removal, StateEntry entry) {}

  private final Map<Slot, Change> changes = new LinkedHashMap<>();
  private final Set<RowId> rejected = new HashSet<>();

  /**
   * Adds the entries of a page.
   *
   * @param source the rows as the detector gave them
   * @param shaped the same rows as the destination gets them
   */
  void add(Rows source, Rows shaped, String space, List<StateEntry> entries) {
    for (int i = 0; i < shaped.count(); i++) {
      StateEntry entry = entries.get(i);
      changes.put(
          new Slot(space, ByteBuffer.wrap(entry.key())),
          new Change(RowId.of(shaped.get(i)), source.isDeletion(i), entry));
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
