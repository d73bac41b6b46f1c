package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** When a {@link Probe} looks, and for how long. Immutable. */
public final class ProbeTiming {
  static final ProbeTiming DEFAULT = new ProbeTiming(null, null, null);

  private record Window(LocalTime from, LocalTime until, ZoneId zone) {}

  private final @Nullable Duration interval;
  private final @Nullable Duration timeout;
  private final @Nullable Window window;

  private ProbeTiming(
      @Nullable Duration interval, @Nullable Duration timeout, @Nullable Window window) {
    this.interval = interval;
    this.timeout = timeout;
    this.window = window;
    if (interval != null) {
      check();
    }
  }

  /** The default is 30 seconds. */
  public Duration interval() {
    return interval != null ? interval : Duration.ofSeconds(30);
  }

  /** The default is nine tenths of the interval. */
  public Duration timeout() {
    return timeout != null ? timeout : interval().multipliedBy(9).dividedBy(10);
  }

  /** The first time from {@code now} on that is inside the daily window. */
  public Instant nextOpen(Instant now) {
    if (window == null) {
      return now;
    }
    ZonedDateTime local = now.atZone(window.zone());
    boolean begun = !local.toLocalTime().isBefore(window.from());
    boolean ended = !local.toLocalTime().isBefore(window.until());
    if (window.from().isBefore(window.until()) ? begun && !ended : begun || !ended) {
      return now;
    }
    ZonedDateTime opening =
        local.toLocalDate().plusDays(begun ? 1 : 0).atTime(window.from()).atZone(window.zone());
    return (opening.isAfter(local) ? opening : opening.withLaterOffsetAtOverlap()).toInstant();
  }

  void check() {
    if (timeout().toMillis() < 1 || timeout().compareTo(interval()) >= 0) {
      throw new IllegalArgumentException(
          "A probe's timeout (%s) must be at least 1 ms, and shorter than its interval (%s)"
              .formatted(timeout(), interval()));
    }
  }

  ProbeTiming withInterval(Duration other) {
    return new ProbeTiming(requireNonNull(other), timeout, window);
  }

  ProbeTiming withTimeout(Duration other) {
    return new ProbeTiming(interval, requireNonNull(other), window);
  }

  ProbeTiming withWindow(LocalTime from, LocalTime until, ZoneId zone) {
    if (from.equals(until)) {
      throw new IllegalArgumentException("A probe's window cannot start and end at " + from);
    }
    return new ProbeTiming(interval, timeout, new Window(from, until, requireNonNull(zone)));
  }
}
