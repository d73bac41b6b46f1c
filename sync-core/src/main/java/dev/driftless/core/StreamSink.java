package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Shapes and pages a stream's rows, and queues them on a lane. */
final class StreamSink implements ChangeSink {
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
    Purpose purpose =
        attempt.keepsDeleted()
            ? Purpose.CHANGES
            : attempt.session().compares() ? Purpose.RECONCILE : Purpose.REPLACE;
    String name = attempt.shapes().of(table).output().name();
    flush();
    lane.put(position, 0, unit -> attempt.rejects().retireAll(name, Purpose.REPLACE, unit.state()));
    writeAll(table, rows, purpose);
  }

  @Override
  public void prune(TableSchema table, Scan keys) {
    if (attempt.keepsDeleted() || !attempt.session().compares()) {
      throw new IllegalArgumentException(
          "Deletions from "
              + table.name()
              + " cannot be synced, as "
              + (attempt.keepsDeleted()
                  ? "keepDeleted() forbids them"
                  : "the destination's keys cannot be read. Use a JdbcWriter"));
    }
    flush();
    writeAll(table, keys, Purpose.KEYS);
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
