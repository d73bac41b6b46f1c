package dev.driftless.core;

import dev.driftless.core.internal.RowKeys;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The last two pages of changes of a unit. A reject is reported with its page or the next, when a
 * newer row for its key may have gone out already. Replaying it would undo that row.
 */
final class RecentChanges {
  private record Id(String table, ByteBuffer bytes) {
    static Id ofKey(Row row, int[] key) {
      return new Id(row.table(), ByteBuffer.wrap(RowKeys.of(row, key)));
    }
  }

  private record Version(Id content, boolean deletion) {
    static Version of(Row row) {
      Rows page = row.page();
      ByteBuffer bytes =
          ByteBuffer.wrap(page.data(), page.start(row.index()), page.size(row.index()));
      return new Version(new Id(row.table(), bytes), row.isDeletion());
    }
  }

  private final Deque<Rows> pages = new ArrayDeque<>();

  void add(Rows page) {
    if (pages.size() == 2) {
      pages.remove();
    }
    pages.add(page);
  }

  /** The rejects that are not known to have been followed by another row for their key. */
  List<Reject> standing(List<Reject> rejects) {
    Map<Id, Version> latest = new HashMap<>();
    Set<Version> superseded = new HashSet<>();
    for (Rows page : pages) {
      int[] key = page.schema().keyPositions();
      for (int i = 0; i < page.count() && key.length > 0; i++) {
        Version version = Version.of(page.get(i));
        Version before = latest.put(Id.ofKey(page.get(i), key), version);
        if (before != null) {
          superseded.add(before);
          superseded.remove(version);
        }
      }
    }
    return rejects.stream().filter(r -> !superseded.contains(Version.of(r.row()))).toList();
  }
}
