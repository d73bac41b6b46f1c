package dev.driftless.core;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A stream of prepared units, whose checkpoint is the number of those delivered. */
final class Feed implements ChangeDetector, ChangeStream {
  final List<String> readFrom = new CopyOnWriteArrayList<>();
  final List<String> acknowledged = new CopyOnWriteArrayList<>();
  volatile Consumer<String> beforeAcknowledge = checkpoint -> {};
  private final List<List<Row>> units = new CopyOnWriteArrayList<>();

  int size() {
    return units.size();
  }

  Feed unit(Row... rows) {
    units.add(List.of(rows));
    return this;
  }

  @Override
  public void open(Run run) {
    run.deliver(this);
  }

  @Override
  public void read(Checkpoint from, ChangeSink sink) {
    int next = from == null ? 0 : Integer.parseInt(from.text());
    readFrom.add(Integer.toString(next));
    while (next < units.size()) {
      units.get(next).forEach(sink::write);
      sink.commit(Checkpoint.of(1, Integer.toString(++next)));
    }
  }

  @Override
  public void acknowledge(Checkpoint delivered) {
    beforeAcknowledge.accept(delivered.text());
    acknowledged.add(delivered.text());
  }
}
