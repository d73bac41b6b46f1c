package dev.driftless.core;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;

/**
 * Opens when a run has used up its attempts on passing faults. It then lets single attempts
 * through, after waits that double up to 30 seconds, until one succeeds.
 */
final class Breaker {
  /** Unlike the wall clock, it is never set back. */
  private static final InstantSource ELAPSED = () -> Instant.EPOCH.plusNanos(System.nanoTime());

  private final CircuitBreaker circuit;

  Breaker(Settings settings) {
    circuit =
        CircuitBreaker.of(
            settings.name(),
            CircuitBreakerConfig.custom()
                .clock(ELAPSED.withZone(ZoneOffset.UTC))
                .slidingWindowSize(1)
                .minimumNumberOfCalls(1)
                .permittedNumberOfCallsInHalfOpenState(1)
                .waitIntervalFunctionInOpenState(
                    IntervalFunction.ofExponentialBackoff(
                        Math.min(30_000, 5 * settings.retries().firstWait().toMillis()),
                        2,
                        30_000L))
                .build());
  }

  boolean isOpen() {
    return circuit.getState() != CircuitBreaker.State.CLOSED;
  }

  /** Whether a run may start. If so, {@link #reached()} or {@link #missed} must follow. */
  boolean allows() {
    return circuit.tryAcquirePermission();
  }

  void reached() {
    circuit.onSuccess(0, TimeUnit.NANOSECONDS);
  }

  void missed(Exception e) {
    circuit.onError(0, TimeUnit.NANOSECONDS, e);
  }
}
