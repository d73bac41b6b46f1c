package dev.driftless.core;

import java.time.Duration;
import java.util.List;

/**
 * What one run did. Counts are of committed units; after a failure, the rejects also include those
 * of the units that were rolled back.
 *
 * @param written rows that the destination now holds as they were sent
 * @param deleted rows that were removed, or marked as removed
 * @param rejects the rejected rows. Where they are stored, only the first 1,000 are listed here.
 * @param resumed whether the run went on with an unfinished load, from a new snapshot
 * @param targetTriggers the destination's own triggers on the tables that were written
 * @param notices whatever else a person should know
 */
public record SyncReport(
    String pipeline,
    Outcome outcome,
    long written,
    long deleted,
    long rejected,
    List<Reject> rejects,
    boolean resumed,
    List<String> targetTriggers,
    List<String> notices,
    Duration elapsed) {

  /** How a run ended. */
  public enum Outcome {
    COMPLETED,
    FAILED,
    /** The probe saw no change. */
    UNCHANGED,
    /** Another living host holds the pipeline's lease. */
    RUNNING_ELSEWHERE,
    /** It is outside the probe's daily window. */
    OUTSIDE_WINDOW,
    PAUSED,
    DISABLED,
    /** The run was cut off by a control, by closing, or by the loss of its lease. */
    STOPPED
  }

  @Override
  public String toString() {
    return "%s %s: %s written, %s deleted, %s rejected in %s ms%s"
        .formatted(
            pipeline,
            outcome,
            written,
            deleted,
            rejected,
            elapsed.toMillis(),
            notices.isEmpty() ? "" : " " + notices);
  }
}
