package dev.driftless.core;

import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run: takes the lease, keeps it alive, and makes attempts until one ends it. */
final class Execution {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  /** What an attempt does. */
  interface Job {
    SyncReport.Outcome run(Attempt attempt) throws Exception;
  }

  private final Settings settings;
  private final Tally tally;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Abort stopped = new Abort();
  private volatile Abort abort = new Abort();

  Execution(Settings settings, long errorBudget) {
    this.settings = settings;
    this.tally =
        new Tally(settings.name(), errorBudget, settings.store() != null, settings.listener());
  }

  SyncReport run(Job job) {
    StateStore store = settings.store() != null ? settings.store() : new MemoryStore();
    try {
      Optional<Lease> lease =
          settings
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
          tally.report(SyncReport.Outcome.FAILED));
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
    Thread heartbeat = new Thread(() -> renew(lease), "driftless-" + settings.name() + "-lease");
    if (settings.store() != null) {
      heartbeat.start();
    }
    try {
      return settings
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
        new Attempt(settings, store.view(settings.name()), lease, tally, abort)) {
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
      while (!ended.await(settings.leaseTerm().toMillis() / 10, TimeUnit.MILLISECONDS)) {
        try {
          if (!lease.renew()) {
            stop("Another host has taken over its lease");
            return;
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
