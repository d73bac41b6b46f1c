package dev.driftless.jdbc;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * How long to wait for a database. Running out of any is a passing fault.
 *
 * @param connect for a connection from a pool that the library owns
 * @param lock for a lock that another transaction holds
 * @param silence for the server's next answer, and so for the first row of a query
 */
public record Timeouts(Duration connect, Duration lock, Duration silence) implements Serializable {

  /** 10 seconds, 1 minute and 10 minutes. */
  public static final Timeouts DEFAULT =
      new Timeouts(Duration.ofSeconds(10), Duration.ofMinutes(1), Duration.ofMinutes(10));

  public Timeouts {
    for (Duration timeout : List.of(connect, lock, silence)) {
      if (timeout.toSeconds() < 1 || timeout.toDays() > 20) {
        throw new IllegalArgumentException(
            "A time-out is from 1 second to 20 days, not " + timeout);
      }
    }
  }
}
