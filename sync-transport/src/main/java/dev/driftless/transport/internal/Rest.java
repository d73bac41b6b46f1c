package dev.driftless.transport.internal;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wait that a server has asked for with {@code Retry-After}. Thread-safe. */
public final class Rest {
  /** The header is not authenticated, and must not stop a pipeline for good. */
  private static final Duration LONGEST = Duration.ofHours(1);

  private volatile long until = System.nanoTime();

  /** Whether the same request may work later. */
  public static boolean isPassing(int status) {
    return status == 408 || status == 425 || status == 429 || (status >= 500 && status != 501);
  }

  /** Takes a header of seconds or a date. One that is neither leaves the wait to the back-off. */
  public void heed(@Nullable String retryAfter) {
    if (retryAfter != null) {
      until =
          System.nanoTime()
              + Collections.min(List.of(parse(retryAfter.strip()), LONGEST)).toNanos();
    }
  }

  private static Duration parse(String text) {
    if (text.matches("\\d+(\\.\\d+)?")) {
      return Duration.ofMillis((long) Math.ceil(Double.parseDouble(text) * 1000));
    }
    try {
      Instant at = DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from);
      return Collections.max(List.of(Duration.ZERO, Duration.between(Instant.now(), at)));
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }

  public Duration left() {
    return Duration.ofNanos(Math.max(0, until - System.nanoTime()));
  }
}
