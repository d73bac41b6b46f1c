package dev.driftless.cdc.internal.watermark;

import dev.driftless.cdc.dialect.OpenWrites;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * How far a run may move the window. It must be taken before the run's snapshot.
 *
 * @param from the stored place, or one with the whole table as its window if that is not safe
 * @param open the transactions that were still open after a short wait
 */
record Step(Place from, Place next, Set<String> open) {
  /** Most transactions are short, and one that is waited out does not hold the window back. */
  private static final Duration WAIT_AT_FIRST = Duration.ofSeconds(2);

  private static final Duration WAIT_LATER = Duration.ofMillis(50);

  static Step take(Place stored, Subject subject, OpenWrites writes) {
    Rule rule = subject.rule();
    List<Mark> marks = subject.marks();
    try (Transaction tx = rule.source().database().begin(Access.READ)) {
      Instant now = Subject.now(tx);
      Place place = isSetBack(stored, subject, now) ? stored.widened() : stored;
      Bounds top = Bounds.of(marks.stream().map(mark -> mark.top(tx, now)).toList());
      Place.Tops tops = place.tops().seeing(top, now.toEpochMilli(), rule.lookBack());
      Bounds bound =
          Bounds.of(
              IntStream.range(0, marks.size())
                  .mapToObj(
                      i ->
                          marks
                              .get(i)
                              .bound(
                                  tx,
                                  top.get(i),
                                  tops.old().get(i),
                                  place.low().get(i),
                                  rule,
                                  writes))
                  .toList());
      Set<String> open = waitOut(tx, writes, place.loaded() ? WAIT_LATER : WAIT_AT_FIRST);
      Set<String> awaited = writes.stillOpen(tx, place.awaited());
      Bounds low =
          open.isEmpty()
              ? bound
              : !place.awaited().isEmpty() && awaited.isEmpty() ? place.pending() : place.low();
      boolean waitsAnew = !open.isEmpty() && awaited.isEmpty() && !bound.equals(low);
      boolean waitsOn = !open.isEmpty() && !awaited.isEmpty();
      return new Step(
          place,
          new Place(
              place.rule(),
              place.shape(),
              place.loaded(),
              low,
              waitsAnew ? bound : waitsOn ? place.pending() : Bounds.NONE,
              waitsAnew ? open : waitsOn ? awaited : Set.of(),
              writes.stillOpen(tx, place.unsettled()),
              tops,
              place.pruned()),
          open);
    }
  }

  /**
   * Whether the source's clock has gone back, so that a time which had come is in the future again.
   * Nothing tells how far, and rows may have been stamped anywhere below the window since.
   */
  private static boolean isSetBack(Place place, Subject subject, Instant now) {
    Instant harmless = now.plusSeconds(2).plus(subject.rule().lookBack().dividedBy(10));
    return IntStream.range(0, subject.marks().size())
        .anyMatch(i -> subject.marks().get(i).isAfter(place.tops().latest().get(i), harmless));
  }

  private static Set<String> waitOut(Transaction tx, OpenWrites writes, Duration time) {
    long deadline = System.nanoTime() + time.toNanos();
    Set<String> left = writes.open(tx);
    while (!left.isEmpty()
        && deadline - System.nanoTime() > 0
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      left = writes.stillOpen(tx, left);
    }
    return left;
  }
}
