package dev.driftless.core;

import dev.driftless.core.internal.Digests;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a detector only if a probe's value differs from that of the last successful run. */
final class ProbeGate {
  static final String SPACE = ".probe";

  private ProbeGate() {}

  static SyncReport.Outcome run(ProbeWatch probe, ChangeDetector detector, Attempt attempt)
      throws Exception {
    // Observed before the run, so that a change during it makes the next one fire.
    byte[] seen = digest(probe.observe(attempt.abort()));
    Position last = attempt.position(SPACE, "value");
    Checkpoint stored = last.checkpoint();
    if (stored != null) {
      byte[] data = stored.requireVersion(1).data();
      if (Arrays.equals(data, 0, seen.length, seen, 0, seen.length)
          && System.currentTimeMillis() < Bytes.longAt(data, seen.length)) {
        return SyncReport.Outcome.UNCHANGED;
      }
      // If this run fails halfway, the old value no longer describes what the destination holds.
      attempt.store(last, null);
    }
    detector.open(attempt);
    // The earlier part of a resumed load was read before this value was seen.
    if (!attempt.tally().hasResumed()) {
      attempt.store(
          last,
          Checkpoint.of(1, new Bytes(40).put(seen).putLong(attempt.dueAgainMillis()).toArray()));
    }
    return SyncReport.Outcome.COMPLETED;
  }

  private static byte[] digest(List<@Nullable Object> values) {
    Bytes out = new Bytes(64);
    values.forEach(value -> Values.writeAny(value, Kind.TEXT, out));
    return Digests.sha256(out.toArray());
  }
}
