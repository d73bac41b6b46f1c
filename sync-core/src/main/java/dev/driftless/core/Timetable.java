package dev.driftless.core;

import dev.driftless.core.value.Bytes;
import java.time.Instant;
import java.util.Optional;

/**
 * When a started pipeline is due. The start of its last run is durable, and shared by all hosts.
 */
final class Timetable {
  private static final String SPACE = ".engine";
  private static final String STREAM = "schedule";

  private final Schedule schedule;
  private volatile Instant enabledAt = Instant.now();
  private volatile Optional<Instant> lastRun = Optional.empty();

  Timetable(Schedule schedule) {
    this.schedule = schedule;
  }

  Optional<Instant> due() {
    Instant now = Instant.now();
    Instant since = lastRun.filter(last -> !last.isBefore(enabledAt)).orElse(null);
    if (since == null && schedule.runsOnEnable()) {
      return Optional.of(now);
    }
    Instant from = since != null ? since : enabledAt;
    // After the clock was set back, the stored time would put the next run off by as much.
    if (from.isAfter(now.plusSeconds(60))) {
      enabledAt = now;
      lastRun = Optional.of(now);
      return schedule.next(now);
    }
    return schedule.next(from);
  }

  void enabled(Orders orders) {
    enabledAt = Instant.ofEpochMilli(orders.enabledAt());
  }

  /** Takes in the last run of any host. */
  Position load(StateView state) {
    Position position = Position.read(state, SPACE, STREAM);
    Checkpoint stored = position.checkpoint();
    if (stored != null) {
      Instant at = Instant.ofEpochMilli(Bytes.longAt(stored.data(), 0));
      if (at.isBefore(Instant.now().plusSeconds(60)) && lastRun.filter(at::isBefore).isEmpty()) {
        lastRun = Optional.of(at);
      }
    }
    return position;
  }

  /** Notes a run in this host only, so that after a restart a failed one is made up for. */
  void tried(Instant start) {
    lastRun = Optional.of(start);
  }

  /**
   * Does a job unless another host has just done it for this tick.
   *
   * @param anyway whether to do it even then
   */
  SyncReport.Outcome tick(Attempt attempt, boolean anyway, Execution.Job job) throws Exception {
    Position position = load(attempt.state());
    if (!anyway && due().filter(due -> !due.isAfter(Instant.now())).isEmpty()) {
      return SyncReport.Outcome.UNCHANGED;
    }
    Instant start = Instant.now();
    SyncReport.Outcome outcome = job.run(attempt);
    if (outcome == SyncReport.Outcome.COMPLETED) {
      attempt.store(
          position, Checkpoint.of(1, new Bytes(8).putLong(start.toEpochMilli()).toArray()));
    }
    if (outcome != SyncReport.Outcome.PAUSED && outcome != SyncReport.Outcome.DISABLED) {
      tried(start);
    }
    return outcome;
  }
}
