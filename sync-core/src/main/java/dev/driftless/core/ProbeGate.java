package dev.driftless.core;

import dev.driftless.core.internal.Digests;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a detector only if a probe's value differs from that of the last successful run. */
final class ProbeGate {
  private ProbeGate() {}

  static SyncReport.Outcome run(Probe probe, ChangeDetector detector, Attempt attempt)
      throws Exception {
    // Observed before the run, so that a change during it makes the next one fire.
    Checkpoint seen = Checkpoint.of(1, Digests.sha256(encode(probe.observe())));
    Position last = attempt.position(".engine", "probe");
    if (seen.equals(last.checkpoint())) {
      return SyncReport.Outcome.UNCHANGED;
    }
    // If this run fails halfway, the old value no longer describes what the destination holds.
    if (last.checkpoint() != null) {
      store(null, last, attempt);
    }
    detector.open(attempt);
    // The earlier part of a resumed load was read before this value was seen.
    if (!attempt.tally().hasResumed()) {
      store(seen, last, attempt);
    }
    return SyncReport.Outcome.COMPLETED;
  }

  private static void store(@Nullable Checkpoint seen, Position last, Attempt attempt) {
    try (OpenUnit unit = new OpenUnit(attempt, last)) {
      unit.commit(seen, null);
    }
  }

  private static byte[] encode(@Nullable Object observed) {
    Bytes out = new Bytes(64);
    for (Object value :
        observed instanceof List<?> list ? list : Collections.singletonList(observed)) {
      Values.writeAny(value, Kind.TEXT, out);
    }
    return out.toArray();
  }
}
