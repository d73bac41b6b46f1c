package dev.driftless.core;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The runs of one pipeline in this host, one at a time. Thread-safe. */
final class Runs {
  private final Settings settings;
  private final ChangeDetector detector;
  private final @Nullable ProbeWatch probe;
  private final Controls controls;
  private final Meter meter = new Meter();
  private final ReentrantLock turn = new ReentrantLock(true);
  private volatile @Nullable Execution current;
  private volatile @Nullable Orders obeyed;
  private volatile Optional<String> lastError = Optional.empty();
  private volatile boolean closed;

  Runs(Settings settings, ChangeDetector detector, @Nullable ProbeWatch probe, Controls controls) {
    this.settings = settings;
    this.detector = detector;
    this.probe = probe;
    this.controls = controls;
  }

  /** A run that lasts until it has delivered what there is. */
  Occasion once(long errorBudget, Retries retries) {
    return occasion(errorBudget, retries, false, () -> {});
  }

  Occasion following(Retries retries, Runnable caughtUp) {
    return occasion(
        settings.continueOnErrors(),
        retries,
        true,
        () -> {
          lastError = Optional.empty();
          caughtUp.run();
        });
  }

  private Occasion occasion(
      long errorBudget, Retries retries, boolean following, Runnable caughtUp) {
    return new Occasion(
        errorBudget,
        retries,
        following,
        probe != null,
        turn::hasQueuedThreads,
        caughtUp,
        this::recall,
        meter::delivered);
  }

  private Optional<String> recall() {
    Orders before = obeyed;
    return before == null ? Optional.empty() : change(before, controls.read());
  }

  private static Optional<String> change(Orders before, Orders now) {
    if (now.refusal().isPresent() || now.disables() != before.disables()) {
      return Optional.of(now.paused() ? "It was paused" : "It was disabled");
    }
    return Optional.of("It was told to send rows again")
        .filter(why -> now.allResends() != before.allResends());
  }

  /** Whether a probe's window lets a run start. */
  boolean isInHours() {
    Instant now = Instant.now();
    return probe == null || probe.timing().nextOpen(now).equals(now);
  }

  /** The job of an ordinary run. */
  SyncReport.Outcome sync(Attempt attempt) throws Exception {
    // Read under the lease, so that a run cannot undo a disable that came just before it.
    Orders orders = controls.read();
    Optional<SyncReport.Outcome> refusal = orders.refusal();
    if (refusal.isPresent() || !isInHours()) {
      return refusal.orElse(SyncReport.Outcome.OUTSIDE_WINDOW);
    }
    obeyed = orders;
    attempt.obey(orders);
    if (settings.store() != null) {
      Lineage.admit(detector, orders, attempt);
    }
    if (probe != null) {
      return ProbeGate.run(probe, detector, attempt);
    }
    detector.open(attempt);
    return SyncReport.Outcome.COMPLETED;
  }

  SyncReport execute(Occasion occasion, Execution.Job job) {
    if (isWithinRun()) {
      throw new IllegalStateException(settings.label() + " cannot be run from within its own run");
    }
    turn.lock();
    try {
      requireOpen();
      Execution execution = new Execution(settings, occasion);
      current = execution;
      if (closed) {
        execution.stop("It was closed");
      }
      try {
        SyncReport report = execution.run(job);
        lastError = Optional.empty();
        return report;
      } catch (SyncException e) {
        lastError =
            e.report().outcome() == SyncReport.Outcome.STOPPED
                ? lastError
                : Optional.ofNullable(e.getMessage());
        throw e;
      }
    } finally {
      current = null;
      obeyed = null;
      turn.unlock();
    }
  }

  void requireOpen() {
    if (closed) {
      throw new IllegalStateException(settings.label() + " is closed");
    }
  }

  /** Whether the caller is a listener, destination or job of the run, which cannot wait for it. */
  boolean isWithinRun() {
    Execution execution = current;
    return turn.isHeldByCurrentThread() || (execution != null && execution.ownsCurrentThread());
  }

  /** Ends a run in progress that these orders have overtaken, and waits for that. */
  void heed(Orders orders) {
    Execution execution = current;
    Orders before = obeyed;
    if (execution != null) {
      (before != null
              ? change(before, orders)
              : orders.refusal().map(refusal -> "It was paused or disabled"))
          .ifPresent(why -> stop(execution, why));
    }
  }

  private void stop(Execution execution, String why) {
    execution.stop(why);
    if (!isWithinRun()) {
      execution.awaitEnd();
    }
  }

  void close() {
    closed = true;
    Execution execution = current;
    if (execution != null) {
      execution.stop("It was closed");
    }
    if (!isWithinRun()) {
      turn.lock();
      try {
        current = null;
      } finally {
        turn.unlock();
      }
    }
  }

  boolean isClosed() {
    return closed;
  }

  boolean isRunning() {
    return obeyed != null;
  }

  Optional<String> lastError() {
    return lastError;
  }

  Meter meter() {
    return meter;
  }
}
