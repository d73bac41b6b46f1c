package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.Stored;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lists the target tables whose changes a pipeline follows, and finds those that it shares with
 * another. For the detector's thread.
 */
final class FollowedTables {
  private final StateView state;
  private final Lease lease;
  private final Tally tally;
  private List<TableSchema> filtered = List.of();
  private volatile Set<TableSchema> shared = Set.of();

  FollowedTables(StateView state, Lease lease, Tally tally) {
    this.state = state;
    this.lease = lease;
    this.tally = tally;
  }

  void list(List<Shape> shapes) {
    Set<String> names =
        shapes.stream().map(shape -> name(shape.output())).collect(Collectors.toSet());
    Set<String> listed = new HashSet<>();
    Scans.forEach(
        state,
        WriterSession.FOLLOWED_TABLES,
        10_000,
        entry -> listed.add(new String(entry.key(), UTF_8)));
    if (!listed.equals(names)) {
      try (StateTransaction change = lease.begin()) {
        change.clear(WriterSession.FOLLOWED_TABLES);
        change.put(
            WriterSession.FOLLOWED_TABLES,
            names.stream()
                .map(name -> new StateEntry(name.getBytes(UTF_8), new byte[] {Stored.VERSION}))
                .toList());
        change.commit();
      }
    }
    filtered = shapes.stream().filter(Shape::filters).map(Shape::output).toList();
    lookAgain();
  }

  /** Finds out anew which of the tables with a filter in their rules are shared. */
  void lookAgain() {
    shared = filtered.stream().filter(this::isShared).collect(Collectors.toSet());
  }

  /** The answer of the last look, which costs no query. */
  boolean wasShared(TableSchema output) {
    return shared.contains(output);
  }

  boolean isShared(TableSchema output) {
    boolean found = state.isInAnother(WriterSession.FOLLOWED_TABLES, name(output).getBytes(UTF_8));
    if (found) {
      tally.notice(
          "Another pipeline also follows changes into %s, so rows that fail this one's filter are not removed from it"
              .formatted(output.name()));
    }
    return found;
  }

  private static String name(TableSchema output) {
    return output.name().toLowerCase(Locale.ROOT);
  }
}
