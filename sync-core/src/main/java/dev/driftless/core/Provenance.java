package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.Scans;
import dev.driftless.core.internal.Stored;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Which source table fills which table of the destination. Pipelines with their state in one
 * destination tell each other, so that none takes another's rows for its own left-overs.
 */
final class Provenance {
  static final String SPACE = ".sources";

  private Provenance() {}

  /** Refuses a table that would be written into itself, and stores where the others come from. */
  static void declare(ChangeDetector detector, Attempt attempt) {
    Map<String, String> sources = sources(detector, attempt);
    if (sources.isEmpty()) {
      return;
    }
    attempt
        .session()
        .addresses(sources.keySet())
        .forEach(
            (table, address) -> {
              if (address.equals(sources.get(table))) {
                throw new IllegalArgumentException(
                    "Table %s would be written into itself, which could alter or delete its rows. Write to another database or schema, or use renameTo(...)"
                        .formatted(table));
              }
            });
    store(sources, detector, attempt);
  }

  /** The address of each source table, by the name of its table in the destination. */
  private static Map<String, String> sources(ChangeDetector detector, Attempt attempt) {
    Map<String, String> sources = new HashMap<>();
    detector
        .addresses()
        .forEach((table, address) -> sources.put(attempt.shapes().outputName(table), address));
    return sources;
  }

  /** An entry stays when its table leaves the pipeline, as do the rows. */
  private static void store(Map<String, String> sources, ChangeDetector detector, Attempt attempt) {
    Map<String, String> stored = new HashMap<>();
    Scans.forEach(
        attempt.state(),
        SPACE,
        10_000,
        entry -> stored.put(new String(entry.key(), UTF_8), address(entry.value())));
    List<StateEntry> changed =
        sources.entrySet().stream()
            .filter(source -> !source.getValue().equals(stored.get(name(source.getKey()))))
            .map(
                source ->
                    new StateEntry(
                        key(source.getKey()),
                        Stored.putString(Stored.begin(80), source.getValue()).toArray()))
            .toList();
    if (changed.stream().anyMatch(entry -> stored.containsKey(new String(entry.key(), UTF_8)))) {
      detector.moved(attempt);
    }
    if (!changed.isEmpty()) {
      attempt.store(state -> state.put(SPACE, changed));
    }
  }

  /**
   * Whether another pipeline has filled a table, and if so says why extra rows are left alone. Its
   * source does not matter, since two shops' databases may well have one address.
   */
  static boolean hasOthersRows(Attempt attempt, StateView state, String table) {
    boolean found = attempt.sharesTransactions() && state.isInAnother(SPACE, key(table));
    if (found) {
      attempt.notice(
          "Another pipeline also writes to %s, so rows that this source lacks are not taken for extra. If that one is gone for good, disable() it"
              .formatted(table));
    }
    return found;
  }

  private static String address(byte[] stored) {
    return new Stored(stored, "source of a table").nextString();
  }

  private static byte[] key(String table) {
    return name(table).getBytes(UTF_8);
  }

  private static String name(String table) {
    return table.toLowerCase(Locale.ROOT);
  }
}
