package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.internal.LogContext;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The runs of one pipeline in this host, one at a time. Thread-safe. */
final class Runs {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  private final Settings settings;
  private final ChangeDetector detector;
  private final @Nullable ProbeWatch probe;
  private final Controls controls;
  private final Meter meter = new Meter();
  private final ReentrantLock turn = new ReentrantLock(true);
  private final Queue<Runnable> deferred = new ConcurrentLinkedQueue<>();

  /** Held while a run takes its orders, so that a change is either read by it or stops it. */
  private final Object obeying = new Object();

  private volatile @Nullable Execution current;
  private volatile @Nullable Orders obeyed;
  private volatile Optional<String> lastError = Optional.empty();
  private volatile boolean closed;
  private volatile long heededRestarts;
  private volatile long declaredRestarts = -1;

  Runs(Settings settings, ChangeDetector detector, @Nullable ProbeWatch probe, Controls controls) {
    this.settings = settings;
    this.detector = detector;
    this.probe = probe;
    this.controls = controls;
  }

  /** A run that lasts until it has delivered what there is. */
  Occasion once(long errorBudget, Retries retries) {
    return occasion(errorBudget, retries, false, () -> false, () -> {});
  }

  /** A run that goes on until another call wants its turn, or if brief until it has caught up. */
  Occasion following(Retries retries, Runnable caughtUp, boolean brief) {
    return occasion(
        settings.continueOnErrors(),
        retries,
        true,
        () -> brief || turn.hasQueuedThreads() || !deferred.isEmpty(),
        () -> {
          lastError = Optional.empty();
          caughtUp.run();
        });
  }

  private Occasion occasion(
      long errorBudget,
      Retries retries,
      boolean following,
      BooleanSupplier yielding,
      Runnable caughtUp) {
    return new Occasion(
        errorBudget,
        retries,
        following,
        probe != null,
        yielding,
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
    return obeying(
        attempt,
        isInHours(),
        () -> {
          if (probe != null) {
            return ProbeGate.run(probe, detector, attempt);
          }
          detector.open(attempt);
          return SyncReport.Outcome.COMPLETED;
        });
  }

  /** Like a run, but at any hour and whatever a probe says. */
  SyncReport resync(Contents contents, boolean evenIfEmpty) {
    return execute(
        once(settings.continueOnErrors(), settings.retries()),
        attempt ->
            obeying(
                attempt,
                true,
                () -> {
                  new Verification(attempt, contents).resync(evenIfEmpty);
                  return SyncReport.Outcome.COMPLETED;
                }));
  }

  /** It only reads, so it needs neither the lease nor a turn. */
  Comparison verify(Contents contents) {
    requireOpen();
    Occasion occasion = Occasion.plain(0, settings.retries());
    MemoryStore none = new MemoryStore();
    StateView state = (settings.store() != null ? settings.store() : none).view(settings.name());
    return settings
        .retries()
        .call(
            settings.label(),
            new Abort(),
            () -> {
              Tally tally = new Tally(settings.name(), occasion, false, progress -> {});
              try (Attempt attempt =
                  new Attempt(settings, occasion, state, none, tally, new Abort())) {
                return new Verification(attempt, contents).verify(this::requireOpen);
              }
            });
  }

  private SyncReport.Outcome obeying(
      Attempt attempt, boolean inHours, Callable<SyncReport.Outcome> work) throws Exception {
    Orders orders;
    synchronized (obeying) {
      // Read under the lease, so that a run cannot undo a disable that came just before it.
      orders = controls.read();
      Optional<SyncReport.Outcome> refusal = orders.refusal();
      if (refusal.isPresent() || !inHours) {
        return refusal.orElse(SyncReport.Outcome.OUTSIDE_WINDOW);
      }
      orders = reloadingDropped(orders, attempt);
      obeyed = orders;
    }
    long restarts = orders.allResends() + orders.disables();
    attempt.obey(orders, restarts != heededRestarts);
    if (settings.store() != null) {
      Lineage.admit(detector, orders, attempt);
    }
    if (declaredRestarts != restarts) {
      Provenance.declare(detector, attempt);
      declaredRestarts = restarts;
    }
    SyncReport.Outcome outcome = work.call();
    heededRestarts = restarts;
    return outcome;
  }

  /**
   * Orders a reload of each table that is about to be created for the second time. The order is
   * stored first, as nothing tells afterwards that the table has lost its rows.
   */
  private Orders reloadingDropped(Orders orders, Attempt attempt) {
    Map<String, String> byOutput = new HashMap<>();
    detector.tables().forEach(table -> byOutput.put(attempt.shapes().outputName(table), table));
    Orders now = orders;
    for (String output : attempt.session().toCreate(byOutput.keySet())) {
      if (attempt.followed().isListed(output)) {
        String table = requireNonNull(byOutput.get(output));
        now = controls.change(stored -> stored.withReload(table));
        attempt.notice("The target no longer had " + output + ", so all its rows are sent again");
      }
    }
    return now;
  }

  /** Does some work under the lease, whatever the orders, unless another host has that. */
  SyncReport maintain(long errorBudget, Consumer<Attempt> work) {
    return execute(
        once(errorBudget, settings.retries()),
        attempt -> {
          work.accept(attempt);
          return SyncReport.Outcome.COMPLETED;
        });
  }

  SyncReport execute(Occasion occasion, Execution.Job job) {
    return LogContext.call(settings.name(), () -> takeTurn(occasion, job));
  }

  private SyncReport takeTurn(Occasion occasion, Execution.Job job) {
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
      } catch (Error e) {
        lastError = Optional.of(settings.label() + " failed: " + e);
        throw e;
      }
    } finally {
      current = null;
      obeyed = null;
      try {
        runDeferred();
      } finally {
        turn.unlock();
      }
    }
  }

  /** Does work that needs a turn: now or, if the caller is part of a run, once that has ended. */
  void outsideRun(Runnable work) {
    if (isWithinRun()) {
      deferred.add(work);
    } else {
      work.run();
    }
  }

  private void runDeferred() {
    for (Runnable work = deferred.poll(); work != null; work = deferred.poll()) {
      try {
        work.run();
      } catch (RuntimeException e) {
        LOG.error(
            "{} could not finish a control that its own run called. Call it again",
            settings.label(),
            e);
      }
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
    return execution != null && (turn.isHeldByCurrentThread() || execution.ownsCurrentThread());
  }

  /**
   * Stores a change of the orders. A run that it overtakes is ended first, since in some stores
   * nothing can be written while a unit is open. Within a run, it is stored when that has ended.
   *
   * @param stored is told before any further run starts
   */
  void order(UnaryOperator<Orders> change, Runnable stored) {
    FutureTask<Void> store =
        new FutureTask<>(
            () -> {
              Orders orders = controls.change(change);
              stored.run();
              heed(orders);
            },
            null);
    boolean within = isWithinRun();
    deferred.add(within ? () -> finish(store) : store);
    heed(change.apply(controls.last()));
    if (!within) {
      deferred.remove(store);
      finish(store);
    }
  }

  /** Runs a task unless another thread does, and waits for its end. */
  private static void finish(FutureTask<Void> task) {
    task.run();
    try {
      task.get();
    } catch (InterruptedException e) {
      throw SyncException.unchecked(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new SyncException(e.toString(), e);
    }
  }

  /** Ends a run in progress that these orders have overtaken, and waits for that. */
  private void heed(Orders orders) {
    Execution execution;
    Orders before;
    synchronized (obeying) {
      execution = current;
      before = obeyed;
    }
    if (execution != null && before != null) {
      change(before, orders).ifPresent(why -> stop(execution, why));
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

  Optional<Progress> progress() {
    return Optional.ofNullable(current).flatMap(Execution::progress);
  }

  Optional<String> lastError() {
    return lastError;
  }

  Meter meter() {
    return meter;
  }
}
