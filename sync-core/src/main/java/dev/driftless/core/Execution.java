package dev.driftless.core;

import dev.driftless.core.internal.LogContext;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run: takes the lease, keeps it alive, and makes attempts until one ends it. */
final class Execution {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
  private static final int BEATS_IN_A_TERM = 6;
  private static final int BEATS_BETWEEN_ORDERS = 3;

  /** What an attempt does. */
  interface Job {
    SyncReport.Outcome run(Attempt attempt) throws Exception;
  }

  private final Settings settings;
  private final Occasion occasion;
  private final Tally tally;
  private final CountDownLatch over = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Abort stopped = new Abort();
  private volatile Abort abort = new Abort();

  Execution(Settings settings, Occasion occasion) {
    this.settings = settings;
    this.occasion = occasion;
    this.tally =
        new Tally(settings.name(), occasion, settings.store() != null, settings.listener());
  }

  SyncReport run(Job job) {
    StateStore store = settings.store() != null ? settings.store() : new MemoryStore();
    try {
      Optional<Lease> lease =
          occasion
              .retries()
              .call(
                  settings.label(),
                  stopped,
                  () -> store.acquire(settings.name(), settings.leaseTerm()));
      return tally.report(
          lease.isPresent() ? hold(lease.get(), store, job) : SyncReport.Outcome.RUNNING_ELSEWHERE);
    } catch (RuntimeException e) {
      boolean ours = e instanceof SyncException || e instanceof IllegalArgumentException;
      throw new SyncException(
          settings.label() + " failed: " + (ours ? e.getMessage() : e.toString()),
          e,
          tally.report(stopped.failed() ? SyncReport.Outcome.STOPPED : SyncReport.Outcome.FAILED));
    } finally {
      over.countDown();
    }
  }

  Optional<Progress> progress() {
    return tally.progress();
  }

  /** Waits until a run that has begun is over. */
  void awaitEnd() {
    try {
      over.await();
    } catch (InterruptedException e) {
      throw SyncException.unchecked(e);
    }
  }

  /** Ends the run at its next page. */
  void stop(String why) {
    SyncException stop = new SyncException(why);
    stopped.fail(stop);
    abort.fail(stop);
  }

  /** Whether the caller is a listener or a destination of this run, which cannot wait for it. */
  boolean ownsCurrentThread() {
    return abort.ownsCurrentThread();
  }

  private SyncReport.Outcome hold(Lease lease, StateStore store, Job job) {
    Thread heartbeat =
        new Thread(
            LogContext.inherited(() -> renew(lease)), "driftless-" + settings.name() + "-lease");
    if (settings.store() != null) {
      heartbeat.start();
    }
    try {
      return occasion
          .retries()
          .call(settings.label(), stopped, () -> attempt(lease, store, job), tally::advances);
    } finally {
      ended.countDown();
      abort.join(heartbeat);
      try {
        Abort.cleanUp(lease::close);
      } catch (RuntimeException e) {
        LOG.warn("{} leaves its lease to run out: {}", settings.label(), e.getMessage());
      }
    }
  }

  private SyncReport.Outcome attempt(Lease lease, StateStore store, Job job) {
    abort = new Abort();
    stopped.check();
    tally.forgetUncommitted();
    boolean delivered = false;
    try (Attempt attempt =
        new Attempt(settings, occasion, store.view(settings.name()), lease, tally, abort)) {
      SyncReport.Outcome outcome = job.run(attempt);
      // A detector that catches a failure must not turn it into a success.
      abort.check();
      delivered = true;
      attempt.finish();
      return outcome;
    } catch (Exception e) {
      RuntimeException failure = SyncException.unchecked(e);
      // Another attempt would deliver a load, or a direct write, a second time.
      throw delivered && failure instanceof PassingFault
          ? new SyncException(String.valueOf(failure.getMessage()), failure)
          : failure;
    }
  }

  private void renew(Lease lease) {
    try {
      for (long beat = 1;
          !ended.await(settings.leaseTerm().toMillis() / BEATS_IN_A_TERM, TimeUnit.MILLISECONDS);
          beat++) {
        try {
          if (!lease.renew()) {
            stop("Another host has taken over its lease");
            return;
          }
          if (beat % BEATS_BETWEEN_ORDERS == 0) {
            occasion.recalled().get().ifPresent(this::stop);
          }
        } catch (RuntimeException e) {
          // The run may go on: each unit checks the lease itself before it commits.
          LOG.debug("{} could not renew its lease: {}", settings.label(), e.getMessage());
        }
      }
    } catch (InterruptedException e) {
      stop("Its lease thread was interrupted");
    }
  }
}
