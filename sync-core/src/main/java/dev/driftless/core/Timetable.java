package dev.driftless.core;

import dev.driftless.core.value.Bytes;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * When a started pipeline is due. The start of its last run is durable, and shared by all hosts.
 */
final class Timetable {
  private static final String SPACE = ".engine";
  private static final String STREAM = "schedule";

  private final Schedule schedule;
  private final Supplier<Orders> orders;
  private long storedEnabledAt;
  private Instant enabledAt = Instant.now();
  private Optional<Instant> lastRun = Optional.empty();

  Timetable(Schedule schedule, Supplier<Orders> orders) {
    this.orders = orders;
    this.schedule = schedule;
  }

  synchronized Optional<Instant> due() {
    long stored = orders.get().enabledAt();
    if (stored != storedEnabledAt) {
      storedEnabledAt = stored;
      enabledAt = Instant.ofEpochMilli(stored);
    }
    Instant now = Instant.now();
    // Every run would otherwise count as one from before the enabling, and the next follow at once.
    enabledAt = enabledAt.isAfter(now) ? now : enabledAt;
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

  /** Takes in the last run of any host. */
  Position load(StateView state) {
    Position position = Position.read(state, SPACE, STREAM);
    Checkpoint stored = position.checkpoint();
    if (stored != null) {
      heardOf(Instant.ofEpochMilli(Bytes.longAt(stored.requireVersion(1).data(), 0)));
    }
    return position;
  }

  private synchronized void heardOf(Instant run) {
    if (run.isBefore(Instant.now().plusSeconds(60)) && lastRun.filter(run::isBefore).isEmpty()) {
      lastRun = Optional.of(run);
    }
  }

  /** Notes a run in this host only, so that after a restart a failed one is made up for. */
  synchronized void tried(Instant start) {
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
