package dev.driftless.cdc.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.IdRanges;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.Run;
import dev.driftless.jdbc.dialect.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline remembers of its queues, and stores with each unit. For one thread, but for
 * {@link #last()}.
 */
final class Ledger {
  static final String STREAM = "queue";

  private final Map<TableName, TableState> states = new HashMap<>();
  private final RowCounts counts;
  private Map<TableName, TableState> stored;
  private volatile @Nullable Delivered last;

  Ledger(Run run, Installation installation, List<Followed> tables) {
    Delivered known = run.checkpoint(STREAM).map(Delivered::of).orElse(null);
    last = known;
    stored = stored(run);
    counts =
        new RowCounts(
            known == null ? Map.of() : known.counts(),
            tables,
            installation.isStamped() && installation.capture().missesTruncate()
                ? OwnWrites.growth(run.state())
                : Map.of());
    tables.forEach(table -> states.put(table.name(), recall(installation, table)));
  }

  /** The tables as the last unit left them. */
  static Map<TableName, TableState> stored(Run run) {
    return run.attachment(STREAM).map(TableState::decode).orElse(Map.of());
  }

  private TableState recall(Installation installation, Followed table) {
    Capture capture = installation.capture();
    TableState before = stored.get(table.name());
    if (before == null || !before.fingerprint().equals(table.fingerprint())) {
      installation.patiently(tx -> capture.awaitEarlierWriters(tx, table.queue()));
    }
    if (before == null) {
      return new TableState(table.fingerprint(), table.pieces(), false, 0);
    }
    boolean onlyGrew =
        table.pieces().containsAll(before.pieces())
            && table.pieces().stream()
                .filter(piece -> !before.pieces().contains(piece))
                .allMatch(
                    piece ->
                        installation.database().read(tx -> capture.wasAlwaysCaptured(tx, piece)));
    return onlyGrew ? before.inStepWith(before.fingerprint(), table.pieces()) : before;
  }

  @Nullable Delivered last() {
    return last;
  }

  long lastUnit() {
    return requireNonNull(last).unit();
  }

  RowCounts counts() {
    return counts;
  }

  TableState state(Followed table) {
    return requireNonNull(states.get(table.name()));
  }

  boolean isInStep(Followed table) {
    return state(table).fingerprint().equals(table.fingerprint())
        && state(table).pieces().equals(table.pieces());
  }

  /** Whether its queue has seen every key come and go, whatever became of the other columns. */
  boolean hasKeysInStep(Followed table) {
    return state(table).fingerprint().startsWith(table.keyPrint())
        && state(table).pieces().equals(table.pieces());
  }

  /** Whether an earlier run got as far as loading it, so that the target may have some of it. */
  boolean isKnown(Followed table) {
    return stored.containsKey(table.name());
  }

  void inStep(Followed table) {
    states.put(table.name(), state(table).inStepWith(table.fingerprint(), table.pieces()));
  }

  void outOfStep(Followed table) {
    states.put(table.name(), state(table).inStepWith("", table.pieces()));
  }

  void loaded(Followed table, long resends) {
    states.put(table.name(), state(table).loadedFor(resends));
  }

  boolean hasChanged() {
    return !states.equals(stored);
  }

  /** Ends a unit that delivered these entries, and follows the one that the register names. */
  void commit(ChangeSink sink, long previous, Map<TableName, IdRanges> entries) {
    if (hasChanged()) {
      stored = Map.copyOf(states);
      sink.attach(TableState.encode(stored));
    }
    Delivered known = last;
    Delivered unit =
        new Delivered(
            known == null ? random() : known.owner(), previous, random(), counts.stored(), entries);
    last = unit;
    sink.commit(unit.checkpoint());
  }

  private static long random() {
    return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  }
}
