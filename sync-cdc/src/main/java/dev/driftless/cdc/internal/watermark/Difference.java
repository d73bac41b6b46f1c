package dev.driftless.cdc.internal.watermark;

import dev.driftless.core.ChangeSink;
import dev.driftless.core.Rows;
import dev.driftless.core.Scan;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Sends the rows of a window that the last run did not see. For one thread. */
final class Difference {
  private final RowDigests before;
  private final ChangeSink sink;
  private final RowDigests after = new RowDigests();
  private boolean sent;

  Difference(RowDigests before, ChangeSink sink) {
    this.before = before;
    this.sink = sink;
  }

  /** Returns the digests of the new window. */
  RowDigests send(Scan leaving, Scan window) {
    sendNew(leaving, digest -> {});
    if (!before.isWhole() && digests(window, sink).hasSameRowsAs(before)) {
      return before;
    }
    sendNew(window, after::add);
    return after;
  }

  boolean hasSent() {
    return sent;
  }

  private void sendNew(Scan scan, LongConsumer seen) {
    scan.read(page -> sink.write(page, rows -> unseen(rows, seen)));
  }

  private Rows unseen(Rows rows, LongConsumer seen) {
    Rows fresh =
        rows.filter(
            row -> {
              long digest = after.digest(rows, row);
              seen.accept(digest);
              return !before.take(digest);
            });
    sent |= !fresh.isEmpty();
    return fresh;
  }

  /**
   * Of the rows as the destination would get them, so that no hidden value can be guessed from
   * them.
   */
  static RowDigests digests(Scan window, ChangeSink sink) {
    RowDigests digests = new RowDigests();
    window.read(
        page ->
            sink.write(
                page,
                rows -> {
                  IntStream.range(0, rows.count())
                      .forEach(row -> digests.add(digests.digest(rows, row)));
                  return rows.slice(0, 0);
                }));
    return digests;
  }
}
