package dev.driftless.core;

import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import java.util.Optional;

/**
 * What a pipeline's stored place was made by. A run compares it with its own detector and orders,
 * and forgets that place, or refuses, where they do not fit.
 */
record Lineage(String strategy, boolean captures, long disables, long resends) {
  private static final String SPACE = ".engine";

  /** Makes the state fit for a run. */
  static void admit(ChangeDetector detector, Orders orders, Attempt attempt) {
    Position position = attempt.position(SPACE, "lineage");
    Lineage now =
        new Lineage(
            detector.strategy(), detector.captures(), orders.disables(), orders.allResends());
    Lineage before = read(position).orElse(now);
    boolean otherStrategy = !before.strategy.equals(now.strategy);
    if (otherStrategy && (before.captures || before.disables == now.disables)) {
      throw new SyncException(
          "Its stored place is that of %s, not of %s. To change the strategy, call disable() on the old pipeline first"
              .formatted(before.strategy, now.strategy));
    }
    if (position.checkpoint() != null && before.equals(now)) {
      return;
    }
    try (OpenUnit unit = new OpenUnit(attempt, position)) {
      if (!before.equals(now)) {
        unit.state().clear(ProbeGate.SPACE);
        unit.state().clear(Load.LOAD);
        // A capture knows what it has not delivered, deletions included, and starts over by itself.
        if (otherStrategy || !now.captures) {
          unit.state().clear(StreamSink.STREAMS);
          unit.state().clear(StreamSink.ATTACHMENTS);
        }
      }
      unit.commit(now.encode(), null);
    }
  }

  /** Notes that the source holds nothing of the pipeline any more. */
  static void release(Attempt attempt) {
    Position position = attempt.position(SPACE, "lineage");
    try (OpenUnit unit = new OpenUnit(attempt, position)) {
      unit.state().clear(WriterSession.FOLLOWED_TABLES);
      unit.state().clear(Provenance.SPACE);
      unit.commit(
          read(position)
              .map(
                  before ->
                      new Lineage(before.strategy, false, before.disables, before.resends).encode())
              .orElse(null),
          null);
    }
  }

  private Checkpoint encode() {
    Bytes out = Stored.putString(Stored.begin(64), strategy).putByte(captures ? 1 : 0);
    return Checkpoint.of(1, out.putLong(disables).putLong(resends).toArray());
  }

  /** Whether a resend has been ordered that no run has taken up. */
  static boolean owesResend(Orders orders, StateView state) {
    return orders.allResends()
        > read(Position.read(state, SPACE, "lineage")).map(Lineage::resends).orElse(0L);
  }

  /** Only the detector that installed a capture can remove it. */
  static void refuseForeignCapture(ChangeDetector detector, StateView state) {
    Lineage before = read(Position.read(state, SPACE, "lineage")).orElse(null);
    if (before != null && before.captures && !before.strategy.equals(detector.strategy())) {
      throw new SyncException(
          "The pipeline last ran as %s, whose triggers only it can remove. Call disable() on that one"
              .formatted(before.strategy));
    }
  }

  private static Optional<Lineage> read(Position position) {
    return Optional.ofNullable(position.checkpoint())
        .map(checkpoint -> new Stored(checkpoint.data(), "strategy"))
        .map(in -> new Lineage(in.nextString(), in.nextByte() != 0, in.nextLong(), in.nextLong()));
  }
}
