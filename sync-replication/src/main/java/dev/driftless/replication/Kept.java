package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Row;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The kept changes of one child, or under {@link Logged#HERE} those that the node's database has
 * rejected. There is one for each row. For one thread.
 */
final class Kept {
  /**
   * What is known of a kept change without reading it.
   *
   * @param base that of the first change of the row that was kept
   * @param inserted whether the row is new to the parent
   */
  record Mark(long base, boolean inserted) {}

  /** A kept change as an entry of one row. */
  record Change(Entry entry, KeptChange.Cause cause, String reason) {
    Row row() {
      return entry.rows().get(0);
    }
  }

  private final StateView state;
  private final String marksSpace;
  private final String changesSpace;
  private final Map<RowId, Mark> marks = new LinkedHashMap<>();
  private final Map<RowId, Change> added = new LinkedHashMap<>();
  private final Set<RowId> removed = new HashSet<>();
  private long puts;

  Kept(StateView state, String source) {
    this.state = state;
    this.marksSpace = "kept " + source;
    this.changesSpace = "kept.rows " + source;
    Encoding.scan(state, marksSpace, null, 10_000)
        .forEach(
            entry -> {
              WireReader in = Encoding.open(entry.value());
              marks.put(RowId.of(entry.key()), new Mark(in.nextLong(), in.nextBoolean()));
            });
  }

  int count() {
    return marks.size();
  }

  /** How many changes have been put into this object. */
  long puts() {
    return puts;
  }

  boolean isEmpty() {
    return marks.isEmpty();
  }

  boolean has(RowId id) {
    return marks.containsKey(id);
  }

  boolean isInsert(RowId id) {
    Mark mark = marks.get(id);
    return mark != null && mark.inserted();
  }

  @Nullable Mark mark(RowId id) {
    return marks.get(id);
  }

  Optional<Change> change(RowId id) {
    return !has(id)
        ? Optional.empty()
        : Optional.ofNullable(added.get(id))
            .or(() -> Optional.ofNullable(state.get(changesSpace, id.bytes())).map(Kept::decode));
  }

  /** Those that have been stored. */
  Stream<Change> all() {
    return Encoding.scan(state, changesSpace, null, 100).map(entry -> decode(entry.value()));
  }

  /** Those and the others. */
  Stream<Change> withUnstored() {
    return Stream.concat(
        added.values().stream(),
        Encoding.scan(state, changesSpace, null, 100)
            .filter(
                entry -> has(RowId.of(entry.key())) && !added.containsKey(RowId.of(entry.key())))
            .map(entry -> decode(entry.value())));
  }

  private static Change decode(byte[] value) {
    WireReader in = Encoding.open(value);
    return new Change(
        Entry.read(in, Encoding.ANY_SIZE),
        KeptChange.Cause.valueOf(in.nextString()),
        in.nextString());
  }

  void put(RowId id, Change change, boolean inserted) {
    marks.put(id, new Mark(change.entry().base(), inserted));
    added.put(id, change);
    puts++;
    removed.remove(id);
  }

  /** Returns whether the row had a kept change. */
  boolean remove(RowId id) {
    if (marks.remove(id) == null) {
      return false;
    }
    added.remove(id);
    removed.add(id);
    return true;
  }

  /** Writes what has been put and removed since the last call. */
  void store(StateTransaction into) {
    if (!removed.isEmpty()) {
      List<byte[]> keys = removed.stream().map(RowId::bytes).toList();
      into.remove(marksSpace, keys);
      into.remove(changesSpace, keys);
    }
    if (!added.isEmpty()) {
      into.put(
          marksSpace,
          entries(
              id -> {
                Mark mark = requireNonNull(marks.get(id));
                return Encoding.begin().putLong(mark.base()).putBoolean(mark.inserted());
              }));
      into.put(
          changesSpace,
          entries(
              id -> {
                Change change = requireNonNull(added.get(id));
                return change
                    .entry()
                    .write(Encoding.begin())
                    .putString(change.cause().name())
                    .putString(change.reason());
              }));
    }
    removed.clear();
    added.clear();
  }

  private List<StateEntry> entries(Function<RowId, WireWriter> value) {
    return added.keySet().stream()
        .map(id -> new StateEntry(id.bytes(), value.apply(id).finishUncompressed()))
        .toList();
  }
}
