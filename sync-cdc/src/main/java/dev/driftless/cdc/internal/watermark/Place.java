package dev.driftless.cdc.internal.watermark;

import dev.driftless.core.Checkpoint;
import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import java.time.Duration;
import java.util.Set;

/**
 * A watermark's checkpoint.
 *
 * @param rule a digest of what it follows, which must not change
 * @param shape a digest of what it sends, after whose change the table is loaded again
 * @param low where the window starts
 * @param pending where it may start once the transactions in {@code awaited} have ended
 * @param unsettled the transactions that were open when rows last changed
 * @param pruned when keys were last reconciled, in milliseconds
 */
record Place(
    String rule,
    String shape,
    boolean loaded,
    Bounds low,
    Bounds pending,
    Set<String> awaited,
    Set<String> unsettled,
    Tops tops,
    long pruned) {

  /**
   * The highest values that were seen.
   *
   * @param latest at the last run
   * @param recent at {@code recentAt}, in milliseconds
   * @param old at least the look-back ago
   */
  record Tops(Bounds latest, Bounds recent, long recentAt, Bounds old) {
    static final Tops NONE = new Tops(Bounds.NONE, Bounds.NONE, 0, Bounds.NONE);

    Tops seeing(Bounds top, long now, Duration lookBack) {
      if (recentAt == 0 || lookBack.isZero()) {
        return new Tops(top, top, lookBack.isZero() ? 0 : now, top);
      }
      if (now < recentAt) {
        return new Tops(top, recent, now, old);
      }
      // While nothing has risen, the time of the last rise is all that matters.
      boolean still = top.equals(recent) && recent.equals(old);
      return !still && now - recentAt >= lookBack.toMillis()
          ? new Tops(top, top, now, recent)
          : new Tops(top, recent, recentAt, old);
    }
  }

  static Place first(String rule, String shape, long now) {
    return new Place(
        rule, shape, false, Bounds.NONE, Bounds.NONE, Set.of(), Set.of(), Tops.NONE, now);
  }

  Place withLow(Bounds other) {
    return new Place(rule, shape, loaded, other, pending, awaited, unsettled, tops, pruned);
  }

  /** With the whole table as its window. */
  Place widened() {
    return new Place(
        rule, shape, loaded, Bounds.NONE, Bounds.NONE, Set.of(), unsettled, tops, pruned);
  }

  Place withLoaded() {
    return new Place(rule, shape, true, low, pending, awaited, unsettled, tops, pruned);
  }

  Place withUnsettled(Set<String> open) {
    return new Place(rule, shape, loaded, low, pending, awaited, open, tops, pruned);
  }

  Place withPruned(long at) {
    return new Place(rule, shape, loaded, low, pending, awaited, unsettled, tops, at);
  }

  Checkpoint checkpoint() {
    Bytes out =
        Stored.putString(Stored.putString(Stored.begin(256), rule), shape).putByte(loaded ? 1 : 0);
    Stored.putStrings(Stored.putStrings(pending.write(low.write(out)), awaited), unsettled);
    tops.old().write(tops.recent().write(tops.latest().write(out)).putLong(tops.recentAt()));
    return Checkpoint.of(1, out.putLong(pruned).toArray());
  }

  static Place of(Checkpoint checkpoint) {
    Stored in = new Stored(checkpoint.data(), "watermark");
    return new Place(
        in.nextString(),
        in.nextString(),
        in.nextByte() != 0,
        Bounds.read(in),
        Bounds.read(in),
        in.nextStrings(),
        in.nextStrings(),
        new Tops(Bounds.read(in), Bounds.read(in), in.nextLong(), Bounds.read(in)),
        in.nextLong());
  }
}
