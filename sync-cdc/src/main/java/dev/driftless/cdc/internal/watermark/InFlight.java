package dev.driftless.cdc.internal.watermark;

import dev.driftless.cdc.internal.Moment;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Spill;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Finds rows that are written but not committed, by reading them once with and once without those.
 */
final class InFlight {
  private InFlight() {}

  /** Whether some parts of the table have a row that the snapshot does not show. */
  static boolean exists(
      Connections database, Moment moment, Windows windows, List<Consumer<Sql>> parts) {
    if (parts.isEmpty()) {
      return false;
    }
    try (Spill committed = new Spill();
        Spill written = new Spill()) {
      long count = moment.ask(tx -> digest(tx, windows, parts, committed));
      try (Transaction tx = database.begin(Access.UNCOMMITTED)) {
        if (digest(tx, windows, parts, written) > count) {
          return true;
        }
      }
      // Each round takes a share of the digests that fits in memory.
      long rounds = count / (RowDigests.LIMIT / 2) + 1;
      AtomicBoolean found = new AtomicBoolean();
      for (long round = 0; round < rounds && !found.get(); round++) {
        RowDigests known = new RowDigests();
        share(committed, round, rounds, known::add);
        share(written, round, rounds, digest -> found.compareAndSet(false, !known.take(digest)));
      }
      return found.get();
    }
  }

  private static long digest(
      Transaction tx, Windows windows, List<Consumer<Sql>> parts, Spill into) {
    TableSchema schema = TableSchema.named("digests").column("digest", Kind.INT64);
    RowDigests hasher = new RowDigests();
    AtomicLong count = new AtomicLong();
    windows.identify(
        tx,
        parts,
        page -> {
          Rows.Builder digests = new Rows.Builder(schema, page.count() * 14);
          for (int row = 0; row < page.count(); row++) {
            digests.beginRow().integerField(Kind.INT64, hasher.digest(page, row));
            digests.endRow(false, null);
          }
          into.add(digests.build());
          count.addAndGet(page.count());
        });
    return count.get();
  }

  private static void share(Spill digests, long round, long rounds, LongConsumer action) {
    Field field = new Field();
    digests.forEach(
        page ->
            IntStream.range(0, page.count())
                .mapToLong(row -> page.open(row, field).advance(Kind.INT64).asLong())
                .filter(digest -> Math.floorMod(digest, rounds) == round)
                .forEach(action));
  }
}
