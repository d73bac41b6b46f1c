package dev.driftless.core;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A pipeline as one host sees it. Times and counts of rows are those of this host since it built
 * the pipeline.
 *
 * @param destination where the rows go, without any secret
 * @param lastBatch when a unit with rows was last committed
 * @param rowsSent the rows written and deleted
 * @param rowsPerSecond their rate over the last minute
 * @param backlog empty if the detector cannot tell, or its source did not answer
 * @param rejects the stored rejects; empty if the store did not answer
 * @param nextRun empty unless the pipeline is started and waits for a time
 * @param connections those of the source's and the destination's databases, whoever used them
 * @param lastError that of the last run, if it failed
 */
public record PipelineStatus(
    String pipeline,
    State state,
    String destination,
    Optional<Instant> lastBatch,
    long rowsSent,
    double rowsPerSecond,
    Optional<Backlog> backlog,
    OptionalLong rejects,
    Optional<Instant> nextRun,
    ConnectionUse connections,
    Optional<ProbeStatus> probe,
    Optional<String> lastError) {

  /** What a pipeline is doing. */
  public enum State {
    /** Not started, and no run is in progress. */
    IDLE,
    /** Started, and waiting for its next run. */
    WAITING,
    RUNNING,
    /** Another host is running it. This one takes over if that one dies. */
    STANDBY,
    /** Its last run failed. */
    FAILING,
    /** A database or transport is away, and is tried only now and then until it is back. */
    CIRCUIT_OPEN,
    PAUSED,
    DISABLED,
    CLOSED
  }
}
