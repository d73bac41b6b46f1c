package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.Spill;
import dev.driftless.core.internal.compare.HashLog;
import dev.driftless.core.internal.compare.ShapedSink;
import dev.driftless.core.internal.compare.Shaping;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Shapes and pages a stream's rows, and queues them on a lane. */
final class StreamSink implements ShapedSink {
  static final String STREAMS = ".streams";
  static final String ATTACHMENTS = ".streams.attached";

  private final Attempt attempt;
  private final ChangeStream stream;
  private final Position position;
  private final Lane lane;
  private @Nullable Pager singles;
  private boolean uncommitted;

  private StreamSink(Attempt attempt, ChangeStream stream, Position position, Lane lane) {
    this.attempt = attempt;
    this.stream = stream;
    this.position = position;
    this.lane = lane;
  }

  static void deliver(Attempt attempt, ChangeStream stream) {
    Position position = attempt.position(STREAMS, stream.id());
    Lane.run(attempt, List.of(lane -> new StreamSink(attempt, stream, position, lane).read()), 1);
  }

  static Optional<Checkpoint> checkpoint(StateView state, String stream) {
    return Optional.ofNullable(Position.read(state, STREAMS, stream).checkpoint());
  }

  private void read() throws Exception {
    Checkpoint from = position.checkpoint();
    if (from != null) {
      stream.acknowledge(from);
    }
    stream.read(from, this);
    flush();
    if (uncommitted) {
      lane.end(position, OpenUnit::commit);
    }
  }

  @Override
  public void write(Row row) {
    if (singles == null || !singles.page().schema().equals(row.schema())) {
      flush();
      singles =
          new Pager(row.schema(), attempt.pageSize(), page -> queue(shape(page, new BitSet())));
    }
    singles.page().add(row.page(), row.index());
    singles.rowAdded();
  }

  @Override
  public void write(Rows rows) {
    write(rows, all -> all);
  }

  @Override
  public void write(Rows rows, UnaryOperator<Rows> choice) {
    flush();
    queue(choice.apply(shape(rows, new BitSet())));
  }

  @Override
  public void reconcile(TableSchema table, Scan rows) {
    Shape shape = attempt.shapes().of(table);
    Purpose purpose = allowed(Purpose.RECONCILE);
    flush();
    attempt.prepareIfNew(shape.output());
    forgetRejects(shape.output(), purpose);
    // Deletions go first, as the destination may take one of their keys for that of a row.
    if (!attempt.keepsDeleted()) {
      findLeftOvers(table, rows, deletions -> queue(deletions, purpose, false));
    }
    writeAll(table, rows, purpose);
  }

  /** Hands on the deletion of each delivered row that is not among these. */
  private void findLeftOvers(TableSchema table, Scan rows, Consumer<Rows> deletions) {
    Shaping shaping = attempt.shaping(table);
    TableSchema output = shaping.output();
    Deliveries deliveries = attempt.deliveries().orElse(null);
    if (deliveries == null || output.key().isEmpty()) {
      attempt.notice(
          "No keys are remembered for %s, so rows that its source lacks were not removed from it"
              .formatted(output.name()));
      return;
    }
    try (Spill segments = new Spill()) {
      // The unit reads, since its writes may block others. It is kept alive during the rest.
      lane.put(
          position,
          0,
          unit -> {
            if (attempt.followed().hasAnother(output, unit.view())) {
              attempt.notice(
                  "Another pipeline also follows changes into %s, so rows that this source lacks were not removed from it"
                      .formatted(output.name()));
            } else {
              unit.copy(deliveries.log(output, unit.view()), segments);
            }
          });
      await();
      if (segments.count() > 0) {
        deliveries
            .log(output)
            .without(
                segments,
                rows.map(page -> shaping.apply(page.widen(table), dropped -> {})),
                gone -> deletions.accept(gone.widen(output).deleting(row -> true)));
      }
    }
  }

  @Override
  public void forgetRejects(TableSchema output) {
    forgetRejects(output, Purpose.REPLACE);
  }

  private void forgetRejects(TableSchema output, Purpose purpose) {
    flush();
    lane.put(position, 0, unit -> attempt.rejects().retireAll(output.name(), purpose, unit::state));
    uncommitted = true;
  }

  @Override
  public void send(Rows shaped) {
    flush();
    attempt.prepareIfNew(shaped.schema());
    queue(shaped);
  }

  @Override
  public void send(Rows hashed, TableSchema output, HashLog log) {
    Rows entries = log.entries(hashed);
    lane.put(position, entries.byteCount(), unit -> unit.log(log, entries, false));
    uncommitted = true;
    send(hashed.widen(output));
  }

  @Override
  public void prune(TableSchema table, Scan keys) {
    Deliveries deliveries = attempt.deliveries().orElse(null);
    flush();
    if (deliveries == null || attempt.keepsDeleted()) {
      requireComparing(table);
    } else {
      Shaping shaping = attempt.shaping(table);
      await();
      deliveries.prune(
          shaping.output(),
          keys.map(page -> shaping.apply(page.widen(table), dropped -> {})),
          this::send);
    }
    // A destination that compares also finds rows that it did not get from here.
    if (attempt.session().compares() && !hasOthersRows(attempt.shapes().outputName(table.name()))) {
      writeAll(table, keys, Purpose.KEYS);
    }
  }

  /** The unit reads, since its writes may block others. */
  private boolean hasOthersRows(String table) {
    AtomicBoolean found = new AtomicBoolean();
    lane.put(position, 0, unit -> found.set(Provenance.hasOthersRows(attempt, unit.view(), table)));
    uncommitted = true;
    await();
    return found.get();
  }

  private void requireComparing(TableSchema table) {
    if (attempt.keepsDeleted() || !attempt.session().compares()) {
      throw new IllegalArgumentException(
          "Deletions from "
              + table.name()
              + " cannot be synced, as "
              + (attempt.keepsDeleted()
                  ? "keepDeleted() forbids them"
                  : "the destination's keys cannot be read, and the detector has no contents() to remember them for"));
    }
  }

  private void writeAll(TableSchema table, Scan scan, Purpose purpose) {
    Shape shape = attempt.shapes().of(table);
    attempt.prepareIfNew(shape.output());
    uncommitted = true;
    // An empty table has to be heard of too.
    lane.put(position, 0, unit -> unit.write(Rows.of(shape.output(), List.of()), purpose));
    scan.read(
        page -> queue(shape.apply(page.widen(table), false, false, dropped -> {}), purpose, false));
  }

  @Override
  public void prepare(List<TableSchema> tables, Purpose purpose, Set<String> all) {
    await();
    attempt.announce(tables, allowed(purpose), all);
  }

  @Override
  public void relay(ChangeBatch batch) {
    flush();
    Purpose purpose = allowed(batch.purpose());
    if (batch.purpose() == Purpose.CHANGES) {
      queue(shape(batch.rows(), new BitSet()), purpose, batch.netChanges());
      return;
    }
    Shape shape = attempt.shapes().of(batch.schema());
    if (purpose == Purpose.KEYS) {
      if (attempt.keepsDeleted()) {
        return;
      }
      requireComparing(batch.schema());
      if (!batch.schema().key().containsAll(shape.wantedKeys().columnNames())) {
        throw new IllegalArgumentException(
            "Only the keys of %s came, which its rules cannot be applied to. Give them to the pipeline that reads the table"
                .formatted(batch.schema().name()));
      }
    } else if (batch.startsTable()
        && (purpose == Purpose.REPLACE || purpose == Purpose.RECONCILE)) {
      forgetRejects(shape.output(), purpose);
    }
    Rows rows = shape.apply(batch.rows(), !attempt.keepsDeleted(), false, dropped -> {});
    if (purpose == Purpose.LOAD) {
      // One run can relay many loads, each of which is newer than the rejects of the last.
      lane.put(position, 0, unit -> attempt.rejects().retire(rows, Purpose.CHANGES, unit::state));
    }
    uncommitted = true;
    if (batch.startsTable() && rows.isEmpty()) {
      lane.put(position, 0, unit -> unit.write(rows, purpose));
    }
    queue(rows, purpose, false);
  }

  /** The nearest purpose that the pipeline's settings and its destination allow. */
  private Purpose allowed(Purpose purpose) {
    return switch (purpose) {
      case REPLACE -> attempt.keepsDeleted() ? Purpose.LOAD : purpose;
      case RECONCILE ->
          attempt.session().compares() && !attempt.keepsDeleted() ? purpose : Purpose.CHANGES;
      default -> purpose;
    };
  }

  @Override
  public void attach(byte[] attachment) {
    StateEntry entry = new StateEntry(stream.id().getBytes(UTF_8), attachment);
    lane.put(position, attachment.length, unit -> unit.state().put(ATTACHMENTS, List.of(entry)));
    uncommitted = true;
  }

  @Override
  public void await() {
    lane.awaitIdle();
  }

  @Override
  public void write(Rows rows, String space, List<StateEntry> entries) {
    if (entries.size() != rows.count()) {
      throw new IllegalArgumentException(
          rows.count() + " rows came with " + entries.size() + " entries");
    }
    if (space.startsWith(".")) {
      throw new IllegalArgumentException(
          "The space " + space + " starts with a dot, as only those of the engine do");
    }
    flush();
    BitSet dropped = new BitSet();
    Rows shaped = shape(rows, dropped);
    List<StateEntry> copy = List.copyOf(entries);
    lane.put(
        position,
        rows.byteCount(),
        unit -> unit.rowStates().add(rows, shaped, dropped, space, copy));
    uncommitted = true;
    queue(shaped);
  }

  @Override
  public void commit(Checkpoint checkpoint) {
    flush();
    lane.end(position, unit -> unit.commit(checkpoint, null));
    lane.put(0, () -> stream.acknowledge(checkpoint));
    uncommitted = false;
  }

  private void flush() {
    if (singles != null) {
      singles.flush();
    }
  }

  private Rows shape(Rows rows, BitSet dropped) {
    Shape shape = attempt.shapes().of(rows.schema());
    Rows shaped =
        shape.apply(rows, !attempt.keepsDeleted(), attempt.deletesFiltered(shape), dropped::set);
    attempt.prepareIfNew(shaped.schema());
    return shaped;
  }

  private void queue(Rows rows) {
    queue(rows, Purpose.CHANGES, stream.hasNetChanges());
  }

  private void queue(Rows rows, Purpose purpose, boolean netChanges) {
    if (!rows.isEmpty()) {
      uncommitted = true;
      attempt
          .pageSize()
          .cut(
              rows,
              page ->
                  lane.put(
                      position, page.byteCount(), unit -> unit.write(page, purpose, netChanges)));
    }
  }
}
