package dev.driftless.core;

import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries again after passing faults, with waits that double, vary a little and stop at 30 s. */
record Retries(int attempts, Duration firstWait) implements Serializable {
  static final Retries DEFAULT = new Retries(5, Duration.ofMillis(200));
  static final Retries NONE = new Retries(1, DEFAULT.firstWait);

  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  Retries {
    if (attempts < 1 || firstWait.toMillis() < 1) {
      throw new IllegalArgumentException(
          "retry needs at least 1 attempt and a wait of 1 ms, not "
              + attempts
              + " and "
              + firstWait);
    }
  }

  <T> T call(String what, Abort abort, Supplier<T> work) {
    return call(what, abort, work, () -> 0);
  }

  /**
   * Runs work until it succeeds or has used up its attempts.
   *
   * @param abort cuts a wait short
   * @param progress a count; if it rose during those attempts, the work gets as many again
   */
  <T> T call(String what, Abort abort, Supplier<T> work, LongSupplier progress) {
    Retry.AsyncContext<T> round = null;
    long before = progress.getAsLong();
    while (true) {
      try {
        return work.get();
      } catch (PassingFault e) {
        // The synchronous context would sleep by itself, deaf to close().
        round = round == null ? policy(what).asyncContext() : round;
        long wait = round.onError(e);
        if (wait < 0) {
          if (attempts == 1 || progress.getAsLong() == before) {
            throw new SyncException(
                e.getMessage() + (attempts == 1 ? "" : " (tried " + attempts + " times)"), e);
          }
          round = null;
          before = progress.getAsLong();
          wait = firstWait.toMillis();
        }
        LOG.warn("{} tries again in {} ms after: {}", what, wait, e.getMessage());
        abort.pause(wait);
      }
    }
  }

  private Retry policy(String what) {
    return Retry.of(
        what,
        RetryConfig.custom()
            .maxAttempts(attempts)
            .intervalFunction(
                IntervalFunction.ofExponentialRandomBackoff(firstWait.toMillis(), 2, 0.25, 30_000L))
            .retryExceptions(PassingFault.class)
            .build());
  }
}
