package dev.driftless.hashing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.driftless.core.internal.compare.ReadAhead;
import dev.driftless.core.value.Kind;
import dev.driftless.hashing.dialect.Buckets;
import dev.driftless.hashing.internal.HashingDialects;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Sql;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Narrows a comparison between two servers of one kind to the buckets of keys whose digests differ.
 * Buckets are ranges of a hash of the key, so neither the key's type nor its order matters. Each
 * round cuts the differing ones finer, in one pass over each table.
 */
final class RangeDigests {
  /** A smaller table is read sooner than it is digested. */
  private static final long LEAST_BYTES = 1 << 20;

  private static final int FIRST_ROWS_IN_A_BUCKET = 100;
  private static final int BITS_IN_A_ROUND = 4;
  private static final int MOST_DIGESTS = 1 << 18;
  private static final int MOST_BITS = 30;

  private static final int PROBE_BYTES = 128 << 10;

  /** The probe takes so long at about 25 MB a second. */
  private static final Duration SLOW_PROBE = Duration.ofMillis(5);

  private final Buckets buckets;
  private final List<String> compared;
  private final Portion source;
  private final Portion target;
  private final long seed = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
  private int bits;
  private String differing = "";

  private RangeDigests(Buckets buckets, List<String> compared, Portion source, Portion target) {
    this.buckets = buckets;
    this.source = source;
    this.target = target;
    // Rows that were equal, and that nobody has written, need only be counted.
    this.compared = source.written() != null && target.written() != null ? List.of() : compared;
  }

  /** Gives for either table nothing, or AND and a condition for the rows that may differ. */
  static Function<End, String> narrow(TablePair pair, Portion source, Portion target) {
    Dialect dialect = pair.source().database().dialect();
    Buckets buckets = HashingDialects.of(dialect).buckets().orElse(null);
    if (buckets == null
        || !dialect.name().equals(pair.target().database().dialect().name())
        || !pair.target().schema().columnNames().stream().allMatch(name -> areAlike(pair, name))
        || Math.max(
                pair.source().relation().info().estimatedBytes(),
                pair.target().relation().info().estimatedBytes())
            < LEAST_BYTES) {
      return end -> "";
    }
    RangeDigests digests = new RangeDigests(buckets, pair.compared(), source, target);
    boolean slow = digests.isSlow(source) || digests.isSlow(target);
    if ((slow || buckets.isCheap())
        && !source.isEmpty()
        && !target.isEmpty()
        && !mayHideRepeats(pair, source)) {
      digests.refine(Math.max(source.estimatedRows(), target.estimatedRows()), slow);
    }
    return digests::doubtful;
  }

  private static boolean areAlike(TablePair pair, String column) {
    Kind from = pair.source().column(column).column().kind();
    Kind into = pair.target().column(column).column().kind();
    return from == into || (from.isInteger() && into.isInteger());
  }

  private boolean isSlow(Portion side) {
    for (int i = 0; i < 3; i++) {
      long nanos =
          side.snapshot()
              .read(
                  tx -> {
                    long start = System.nanoTime();
                    tx.query(buckets.filler(PROBE_BYTES), row -> true);
                    return System.nanoTime() - start;
                  });
      // Only a narrow miss can be the fault of a busy machine.
      if (nanos < SLOW_PROBE.toNanos() || nanos > 10 * SLOW_PROBE.toNanos()) {
        return nanos > SLOW_PROBE.toNanos();
      }
    }
    return true;
  }

  /** A repeated key shows in the digests, unless both tables have it alike. */
  private static boolean mayHideRepeats(TablePair pair, Portion source) {
    return !pair.pairing().source().isDistinct()
        && !pair.pairing().target().isDistinct()
        && !source
            .snapshot()
            .read(
                tx ->
                    Lookups.isEmpty(
                        tx,
                        source
                            .rows()
                            .add(
                                " GROUP BY "
                                    + tx.dialect().quote("t.", source.end().keyNames())
                                    + " HAVING count(*) > 1")));
  }

  private void refine(long rows, boolean slow) {
    int next = Math.max(1, Math.min(log2(MOST_DIGESTS), log2(rows / FIRST_ROWS_IN_A_BUCKET) + 1));
    while (next > bits) {
      long[] found = differing(next);
      if (found.length > MOST_DIGESTS / 2
          || (!slow && bits == 0 && found.length > (3L << next) / 4)) {
        return;
      }
      bits = next;
      differing =
          found.length == 0
              ? "-1"
              : LongStream.of(found).mapToObj(Long::toString).collect(joining(","));
      // On a fast link another pass costs more than the rows that it would spare.
      if (found.length > 0 && (rows >> bits) > (slow ? 2 : 2 * FIRST_ROWS_IN_A_BUCKET)) {
        next =
            Math.min(
                MOST_BITS, bits + Math.min(BITS_IN_A_ROUND, log2(MOST_DIGESTS / found.length)));
      }
    }
  }

  private static int log2(long number) {
    return 63 - Long.numberOfLeadingZeros(Math.max(1, number));
  }

  private record Digest(long bucket, long value, boolean written) {}

  /** Both servers work at once. */
  private long[] differing(int finer) {
    try (ReadAhead<List<Digest>> ahead =
        new ReadAhead<>(found -> found.accept(digests(source, finer)))) {
      Map<Long, Digest> unmatched = new HashMap<>();
      digests(target, finer).forEach(digest -> unmatched.put(digest.bucket(), digest));
      for (Digest digest : requireNonNull(ahead.take())) {
        Digest other = unmatched.put(digest.bucket(), digest);
        if (other != null
            && other.value() == digest.value()
            && !other.written()
            && !digest.written()) {
          unmatched.remove(digest.bucket());
        }
      }
      return unmatched.keySet().stream().mapToLong(Long::longValue).toArray();
    }
  }

  private List<Digest> digests(Portion side, int finer) {
    String written =
        source.written() != null && target.written() != null
            ? requireNonNull(side.written())
            : "1 = 0";
    End end = side.end();
    Sql query =
        side.rows()
            .add(doubtful(end))
            .within(
                rows ->
                    buckets.digests(rows, end.key(), end.columns(compared), written, seed, finer));
    return side.snapshot()
        .read(
            tx -> {
              buckets.prepare(tx);
              return tx.query(
                  query, row -> new Digest(row.getLong(1), row.getLong(2), row.getInt(3) != 0));
            });
  }

  private String doubtful(End end) {
    return bits == 0
        ? ""
        : " AND " + buckets.bucket(end.key(), seed, bits) + " IN (" + differing + ")";
  }
}
