package dev.driftless.core;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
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

  /** How soon a resume in another host is seen. */
  private static final Duration WHILE_PAUSED = Duration.ofSeconds(5);

  private final Settings settings;
  private final Runs runs;
  private final Controls controls;
  private final @Nullable Timetable timetable;
  private final @Nullable ProbeTiming probe;
  private final Breaker breaker;
  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);

  /** Set when a run is wanted whatever the schedule says. */
  private final AtomicBoolean wanted = new AtomicBoolean();

  private volatile Instant notBefore = Instant.MIN;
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
    this.timetable = schedule == null ? null : new Timetable(schedule);
    this.probe = probe;
    this.breaker = new Breaker(settings);
    this.thread = new Thread(this::loop, "driftless-" + settings.name());
  }

  void start() {
    thread.start();
  }

  /** Makes the thread look at its orders again, and run at once if that is wanted. */
  void wake(boolean run) {
    wanted.compareAndSet(false, run);
    notBefore = Instant.MIN;
    if (timetable != null && controls.last().enabledAt() != 0) {
      timetable.enabled(controls.last());
    }
    wakeUps.release();
  }

  /** Once the runs are closed. */
  void join() {
    wakeUps.release();
    if (!runs.isWithinRun() && !thread.equals(Thread.currentThread())) {
      new Abort().join(thread);
    }
  }

  Optional<Instant> nextRun() {
    Instant now = Instant.now();
    Optional<Instant> due = timetable == null || wanted.get() ? Optional.of(now) : timetable.due();
    return due.map(at -> Collections.max(List.of(at, notBefore, now)))
        .map(at -> probe == null ? at : probe.nextOpen(at));
  }

  boolean isStandby() {
    return standby;
  }

  boolean isCircuitOpen() {
    return breaker.isOpen();
  }

  private void loop() {
    try {
      while (!runs.isClosed()) {
        Optional<Instant> next = timetableRead ? nextRun() : Optional.of(notBefore);
        Instant now = Instant.now();
        if (next.isEmpty() || next.get().isAfter(now)) {
          // In steps, so that a change of the clock or a suspended machine delays a run but little.
          sleep(
              next.filter(at -> at.isBefore(now.plusSeconds(10)))
                  .map(at -> Duration.between(now, at))
                  .orElse(Duration.ofSeconds(10)));
        } else if (breaker.allows()) {
          step();
        } else {
          sleep(Duration.ofMillis(50));
        }
      }
    } catch (InterruptedException e) {
      LOG.warn("{} stops, as its thread was interrupted", settings.label());
    }
  }

  private void sleep(Duration time) throws InterruptedException {
    if (wakeUps.tryAcquire(time.toNanos(), TimeUnit.NANOSECONDS)) {
      wakeUps.drainPermits();
    }
  }

  private void step() {
    Instant start = Instant.now();
    boolean anyway = wanted.getAndSet(false);
    try {
      if (mayRun()) {
        run(anyway);
      } else {
        wanted.compareAndSet(false, anyway);
      }
      succeeded();
    } catch (RuntimeException | Error e) {
      wanted.compareAndSet(false, anyway);
      failed(e, start);
    }
  }

  private boolean mayRun() {
    boolean first = !timetableRead;
    if (first || controls.last().refusal().isPresent()) {
      Orders orders = controls.read();
      if (timetable != null) {
        timetable.enabled(
            orders.enabledAt() != 0 || orders.disabled()
                ? orders
                : controls.change(
                    stored -> stored.disabled() ? stored : stored.withEnable(Instant.now())));
        if (settings.store() != null) {
          timetable.load(settings.store().view(settings.name()));
        }
      }
      timetableRead = true;
      if (orders.refusal().isPresent()) {
        putOff(WHILE_PAUSED);
        return false;
      }
    }
    return !first;
  }

  private void run(boolean anyway) {
    Retries retries = breaker.isOpen() ? Retries.NONE : settings.retries();
    SyncReport report =
        timetable == null
            ? runs.execute(runs.following(retries, this::caughtUp), runs::sync)
            : runs.execute(
                runs.once(settings.continueOnErrors(), retries),
                attempt -> timetable.tick(attempt, anyway, runs::sync));
    standby = report.outcome() == SyncReport.Outcome.RUNNING_ELSEWHERE;
    if (standby) {
      wanted.compareAndSet(false, anyway);
      putOff(settings.leaseTerm().dividedBy(3));
    }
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
    putOff(
        Collections.min(
            List.of(first.multipliedBy(1L << Math.min(failures - 1, 20)), LONGEST_BACK_OFF)));
    // What a probe has seen is still undelivered. A plain schedule waits for its next tick.
    if (timetable != null && probe == null) {
      timetable.tried(start);
    }
  }

  private void putOff(Duration time) {
    notBefore = Instant.now().plus(time);
    // A wake-up that came meanwhile still counts.
    if (wakeUps.availablePermits() > 0 && wakeUps.drainPermits() > 0) {
      notBefore = Instant.MIN;
    }
  }
}
