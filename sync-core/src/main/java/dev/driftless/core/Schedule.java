package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import com.cronutils.model.CronType;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a started pipeline runs. Runs never overlap: ticks that pass during a run, or while no host
 * is up, make one run afterwards. Immutable.
 */
public final class Schedule {
  private final @Nullable Duration interval;
  private final @Nullable CronTimes cron;
  private final ZoneId zone;
  private final boolean runsOnEnable;

  private Schedule(
      @Nullable Duration interval, @Nullable CronTimes cron, ZoneId zone, boolean runsOnEnable) {
    this.interval = interval;
    this.cron = cron;
    this.zone = zone;
    this.runsOnEnable = runsOnEnable;
  }

  /** Runs at once the first time, and then so long after the start of the last run. */
  public static Schedule every(Duration interval) {
    if (interval.toMillis() < 1) {
      throw new IllegalArgumentException("An interval is at least 1 ms, not " + interval);
    }
    return new Schedule(interval, null, ZoneOffset.UTC, true);
  }

  /** Five fields as in Unix, or six with the seconds first as in Spring, in UTC. */
  public static Schedule cron(String expression) {
    int fields = expression.strip().split("\\s+", -1).length;
    if (fields != 5 && fields != 6 && !expression.strip().startsWith("@")) {
      throw new IllegalArgumentException(
          "The cron expression \"%s\" has %s fields, not 5 (Unix) or 6 (Spring). For Quartz, use Schedule.quartz"
              .formatted(expression, fields));
    }
    return new Schedule(
        null,
        new CronTimes(expression, fields == 5 ? CronType.UNIX : CronType.SPRING53),
        ZoneOffset.UTC,
        false);
  }

  /** Six or seven fields as in Quartz, where Sunday is 1, in UTC. */
  public static Schedule quartz(String expression) {
    return new Schedule(null, new CronTimes(expression, CronType.QUARTZ), ZoneOffset.UTC, false);
  }

  /**
   * Reads a cron expression in a zone. A time that the clock skips fires when it jumps, and one
   * that it repeats fires once. An expression for every hour follows real time through both.
   */
  public Schedule in(ZoneId other) {
    if (cron == null) {
      throw new IllegalStateException("Only a cron schedule has a zone");
    }
    return new Schedule(null, cron, other, runsOnEnable);
  }

  /** Also runs when the pipeline is first started and whenever it is enabled again. */
  public Schedule runOnEnable() {
    return new Schedule(interval, cron, zone, true);
  }

  /** The first tick after a time, if there is any. */
  public Optional<Instant> next(Instant after) {
    return cron != null
        ? cron.next(after, zone)
        : Optional.of(after.plus(requireNonNull(interval)));
  }

  boolean runsOnEnable() {
    return runsOnEnable;
  }

  @Override
  public String toString() {
    return cron != null ? cron + " in " + zone : "every " + interval;
  }
}
