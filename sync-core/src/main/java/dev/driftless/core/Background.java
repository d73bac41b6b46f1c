package dev.driftless.core;

import dev.driftless.core.internal.LogContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread of a started pipeline. It runs when due, backs off after failures, and never gives up.
 */
final class Background {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(5);

  /** Keeps a detector that returns, where it should follow, from being called without a rest. */
  private static final Duration BETWEEN_FOLLOWS = Duration.ofMillis(100);

  private final Settings settings;
  private final Runs runs;
  private final Controls controls;
  private final @Nullable Timetable timetable;
  private final @Nullable ProbeTiming probe;

  /** How soon a control from another host, or its death, is seen. */
  private final Duration betweenLooks;

  private final Breaker breaker;
  private final Thread thread;
  private final Alarm alarm = new Alarm();

  /** Set when a run is wanted whatever the schedule says. */
  private final AtomicBoolean wanted = new AtomicBoolean();

  private volatile Optional<String> controlsError = Optional.empty();
  private volatile boolean standby;
  private boolean timetableRead;
  private int failures;

  /** With no schedule, the detector follows its source. */
  Background(
      Settings settings,
      Runs runs,
      Controls controls,
      @Nullable Schedule schedule,
      @Nullable ProbeTiming probe) {
    this.settings = settings;
    this.runs = runs;
    this.controls = controls;
    this.timetable = schedule == null ? null : new Timetable(schedule, controls::last);
    this.probe = probe;
    this.betweenLooks = settings.leaseTerm().dividedBy(3);
    this.breaker = new Breaker(settings);
    this.thread =
        new Thread(LogContext.of(settings.name(), this::loop), "driftless-" + settings.name());
  }

  void start() {
    thread.start();
  }

  /** Makes the thread look at its orders again, and run at once if that is wanted. */
  void wake(boolean run) {
    wanted.compareAndSet(false, run);
    alarm.ring();
  }

  /** Once the runs are closed. */
  void join() {
    alarm.ring();
    if (!runs.isWithinRun() && !thread.equals(Thread.currentThread())) {
      new Abort().join(thread);
    }
  }

  Optional<Instant> nextRun() {
    Instant now = Instant.now();
    Optional<Instant> due = timetable == null || wanted.get() ? Optional.of(now) : timetable.due();
    return due.map(at -> Collections.max(List.of(at, alarm.notBefore(), now)))
        .map(at -> probe == null ? at : probe.nextOpen(at));
  }

  boolean isStandby() {
    return standby;
  }

  boolean isCircuitOpen() {
    return breaker.isOpen();
  }

  /** Why the controls could not be read, which is a failure outside any run. */
  Optional<String> controlsError() {
    return controlsError;
  }

  private void loop() {
    for (alarm.reset(); !runs.isClosed(); alarm.reset()) {
      Optional<Instant> next = timetableRead ? nextRun() : Optional.of(alarm.notBefore());
      Instant now = Instant.now();
      if (next.isEmpty() || next.get().isAfter(now)) {
        // In steps, so that a change of the clock or a suspended machine delays a run but little.
        Optional<Instant> soon = next.filter(now.plus(betweenLooks)::isAfter);
        alarm.sleep(soon.map(at -> Duration.between(now, at)).orElse(betweenLooks));
        if (soon.isEmpty()) {
          lookForOrders();
        }
      } else if (breaker.allows()) {
        step();
      } else {
        alarm.sleep(Duration.ofMillis(50));
      }
    }
  }

  /** Takes in what another host has ordered during a long wait. */
  private void lookForOrders() {
    StateStore store = settings.store();
    if (store == null || runs.isClosed() || breaker.isOpen()) {
      return;
    }
    try {
      wanted.compareAndSet(false, Lineage.owesResend(controls.read(), store.view(settings.name())));
    } catch (RuntimeException e) {
      // The next run reads them too, and reports the failure.
      LOG.debug("{} could not read its controls: {}", settings.label(), e.getMessage());
    }
  }

  private void step() {
    Instant start = Instant.now();
    boolean anyway = wanted.getAndSet(false);
    boolean done = false;
    try {
      done = mayRun() && run(anyway);
      succeeded();
    } catch (RuntimeException | Error e) {
      failed(e, start);
    }
    wanted.compareAndSet(false, anyway && !done);
  }

  private boolean mayRun() {
    boolean first = !timetableRead;
    if ((first || controls.last().refusal().isPresent()) && readOrders().refusal().isPresent()) {
      alarm.putOff(betweenLooks);
      return false;
    }
    controlsError = Optional.empty();
    return !first;
  }

  private Orders readOrders() {
    try {
      Orders orders = controls.read();
      if (timetable != null && orders.enabledAt() == 0 && !orders.disabled()) {
        orders =
            controls.change(
                stored -> stored.disabled() ? stored : stored.withEnable(Instant.now()));
      }
      if (timetable != null && settings.store() != null) {
        timetable.load(settings.store().view(settings.name()));
      }
      timetableRead = true;
      controlsError = Optional.empty();
      return orders;
    } catch (RuntimeException e) {
      controlsError =
          Optional.of(settings.label() + " cannot read its controls: " + e.getMessage());
      throw e;
    }
  }

  /** Returns false if something kept the run from looking at its source. */
  private boolean run(boolean anyway) {
    boolean trial = breaker.isOpen();
    Retries retries = trial ? Retries.NONE : settings.retries();
    SyncReport report =
        timetable == null
            // A trial ends once it has caught up, so that the next run has its retries again.
            ? runs.execute(runs.following(retries, this::caughtUp, trial), runs::sync)
            : runs.execute(
                runs.once(settings.continueOnErrors(), retries),
                attempt -> timetable.tick(attempt, anyway, runs::sync));
    standby = report.outcome() == SyncReport.Outcome.RUNNING_ELSEWHERE;
    if (standby) {
      alarm.putOff(betweenLooks);
    } else if (timetable == null) {
      alarm.putOff(BETWEEN_FOLLOWS);
    }
    return report.outcome() == SyncReport.Outcome.COMPLETED
        || report.outcome() == SyncReport.Outcome.UNCHANGED;
  }

  private void caughtUp() {
    standby = false;
    if (failures > 0 || breaker.isOpen()) {
      succeeded();
    }
  }

  private void succeeded() {
    if (failures > 0) {
      LOG.info("{} has recovered", settings.label());
    }
    failures = 0;
    breaker.reached();
  }

  private void failed(Throwable e, Instant start) {
    standby = false;
    // An interrupt has failed this run, and must not fail the next.
    boolean unused = Thread.interrupted();
    if (runs.isClosed()
        || (e instanceof SyncException sync
            && sync.report().outcome() == SyncReport.Outcome.STOPPED)) {
      breaker.reached();
      return;
    }
    failures++;
    if (e instanceof RuntimeException fault
        && Stream.iterate(e, Objects::nonNull, Throwable::getCause)
            .anyMatch(PassingFault.class::isInstance)) {
      LOG.warn("{}. It is tried again until it works", e.getMessage());
      breaker.missed(fault);
      return;
    }
    LOG.error("{} failed in the background", settings.label(), e);
    breaker.reached();
    Duration first =
        probe != null ? probe.interval() : settings.retries().firstWait().multipliedBy(5);
    alarm.putOff(backOff(first, failures));
    // What a probe has seen is still undelivered. A plain schedule waits for its next tick.
    if (timetable != null && probe == null && controlsError.isEmpty()) {
      timetable.tried(start);
    }
  }

  static Duration backOff(Duration first, int failures) {
    return Collections.min(
        List.of(first.multipliedBy(1L << Math.min(failures - 1, 20)), LONGEST_BACK_OFF));
  }
}
