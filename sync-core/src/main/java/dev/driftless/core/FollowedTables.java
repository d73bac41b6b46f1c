package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.Scans;
import dev.driftless.core.internal.Stored;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the target tables whose changes a pipeline follows, and finds those that it shares with
 * another. For the detector's thread, but for {@link #hasAnother}.
 */
final class FollowedTables {
  private final StateView state;
  private final Lease lease;
  private final Tally tally;
  private final @Nullable WriterSession remote;
  private final Set<TableSchema> filtered = new HashSet<>();
  private volatile Set<TableSchema> shared = Set.of();

  /** With a remote destination, that keeps the list and is asked. */
  FollowedTables(StateView state, Lease lease, Tally tally, @Nullable WriterSession remote) {
    this.remote = remote;
    this.state = state;
    this.lease = lease;
    this.tally = tally;
  }

  void list(List<Shape> shapes, List<String> others) {
    if (remote == null) {
      store(
          Stream.concat(shapes.stream().map(shape -> shape.output().name()), others.stream())
              .map(name -> name.toLowerCase(Locale.ROOT))
              .collect(Collectors.toSet()));
    }
    shapes.stream().filter(Shape::filters).forEach(shape -> filtered.add(shape.output()));
    lookAgain();
  }

  private void store(Set<String> names) {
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
  }

  /** Whether an earlier run of this pipeline has had the table in its destination. */
  boolean isListed(String table) {
    byte[] key = table.toLowerCase(Locale.ROOT).getBytes(UTF_8);
    return state.get(WriterSession.FOLLOWED_TABLES, key) != null;
  }

  /** Finds out anew which of the tables with a filter in their rules are shared. */
  void lookAgain() {
    shared = filtered.stream().filter(this::isShared).collect(Collectors.toSet());
  }

  /** The answer of the last look, which costs no query. */
  boolean wasShared(TableSchema output) {
    return shared.contains(output);
  }

  /** Whether another pipeline follows changes into a table, by this view of the state. */
  boolean hasAnother(TableSchema output, StateView view) {
    return remote != null
        ? remote.isShared(output)
        : view.isInAnother(WriterSession.FOLLOWED_TABLES, name(output).getBytes(UTF_8));
  }

  boolean isShared(TableSchema output) {
    if (remote != null) {
      remote.filters(output);
    }
    boolean found = hasAnother(output, state);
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
