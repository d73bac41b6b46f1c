package dev.driftless.core;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shapes and pages a stream's rows, and queues them on a lane. */
final class StreamSink implements ChangeSink {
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
    Position position = attempt.position(".streams", stream.id());
    Lane.run(attempt, List.of(lane -> new StreamSink(attempt, stream, position, lane).read()), 1);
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
    flush();
    queue(shape(rows, new BitSet()));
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
    Rows shaped =
        attempt.shapes().of(rows.schema()).apply(rows, !attempt.keepsDeleted(), dropped::set);
    attempt.prepareIfNew(shaped.schema());
    return shaped;
  }

  private void queue(Rows rows) {
    if (!rows.isEmpty()) {
      uncommitted = true;
      attempt
          .pageSize()
          .cut(
              rows,
              page ->
                  lane.put(position, page.byteCount(), unit -> unit.write(page, Purpose.CHANGES)));
    }
  }
}
