package dev.driftless.core;

import dev.driftless.core.internal.LogContext;
import dev.driftless.core.value.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Observes a probe under its time-out, and keeps its status. */
final class ProbeWatch {
  private static final int MAX_VALUES = 8;

  /** How long an interrupted probe, or one whose source has given up, gets to end. */
  private static final long GRACE_MILLIS = 1000;

  private final Probe probe;
  private final String pipeline;
  private volatile ProbeStatus status =
      new ProbeStatus(ProbeStatus.Health.HEALTHY, List.of(), Optional.empty(), 0, Optional.empty());
  private @Nullable Thread thread;

  ProbeWatch(Probe probe, String pipeline) {
    probe.timing().check();
    this.probe = probe;
    this.pipeline = pipeline;
  }

  ProbeTiming timing() {
    return probe.timing();
  }

  ProbeStatus status() {
    return status;
  }

  ProbeResult test() {
    long started = System.nanoTime();
    List<@Nullable Object> value = observe(new Abort());
    Duration elapsed = Duration.ofNanos(System.nanoTime() - started);
    List<String> findings = new ArrayList<>(probe.findings());
    if (value.stream().anyMatch(Objects::isNull)) {
      findings.add("A value is NULL. Unless the table is empty, the probe may never see a change");
    }
    return new ProbeResult(value, elapsed, List.copyOf(findings));
  }

  /** For one thread at a time. */
  List<@Nullable Object> observe(Abort abort) {
    Optional<Instant> now = Optional.of(Instant.now());
    try {
      List<@Nullable Object> value = values(call(abort));
      status = new ProbeStatus(ProbeStatus.Health.HEALTHY, value, now, 0, status.lastError());
      return value;
    } catch (TimeoutException | RuntimeException e) {
      abort.check();
      boolean silent = e instanceof TimeoutException;
      String message =
          silent
              ? "The probe gave no answer in " + timing().timeout()
              : "The probe failed: " + e.getMessage();
      status =
          new ProbeStatus(
              silent ? ProbeStatus.Health.NOT_RESPONDING : ProbeStatus.Health.FAILING,
              status.value(),
              now,
              status.consecutiveErrors() + 1,
              Optional.of(message));
      throw e instanceof PassingFault
          ? new PassingFault(message, e)
          : new SyncException(message, e);
    }
  }

  private @Nullable Object call(Abort abort) throws TimeoutException {
    if (thread != null && thread.isAlive()) {
      throw new TimeoutException();
    }
    Duration timeout = timing().timeout();
    long deadline = System.nanoTime() + timeout.toNanos();
    FutureTask<Optional<Object>> task =
        new FutureTask<>(() -> Optional.ofNullable(probe.observe(timeout)));
    Thread started = new Thread(LogContext.inherited(task), "driftless-" + pipeline + "-probe");
    // A host's probe that ignores its interrupt must not keep the JVM alive.
    started.setDaemon(true);
    started.start();
    thread = started;
    try {
      while (started.isAlive() && deadline - System.nanoTime() > 0 && !abort.failed()) {
        TimeUnit.NANOSECONDS.timedJoin(started, Math.min(deadline - System.nanoTime(), 50_000_000));
      }
      boolean cutOff = task.cancel(true);
      started.join(GRACE_MILLIS);
      if (cutOff) {
        throw new TimeoutException();
      }
      return task.get().orElse(null);
    } catch (InterruptedException e) {
      task.cancel(true);
      throw SyncException.unchecked(e);
    } catch (ExecutionException e) {
      if (deadline - System.nanoTime() <= 0) {
        throw new TimeoutException();
      }
      throw e.getCause() instanceof Exception cause
          ? SyncException.unchecked(cause)
          : new SyncException(e.toString(), e);
    }
  }

  private static List<@Nullable Object> values(@Nullable Object observed) {
    List<@Nullable Object> values =
        new ArrayList<>(
            observed instanceof List<?> list ? list : Collections.singletonList(observed));
    if (values.size() > MAX_VALUES) {
      throw new IllegalArgumentException(
          "it gave " + values.size() + " values, and the limit is " + MAX_VALUES);
    }
    values.stream().filter(Objects::nonNull).forEach(Values::kindOf);
    return Collections.unmodifiableList(values);
  }
}
