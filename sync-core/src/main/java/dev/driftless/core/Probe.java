package dev.driftless.core;

import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cheap look at a source that decides whether a pipeline runs, never what it brings. The pipeline
 * runs at the first observation and whenever the value differs from that of its last successful
 * run. A started pipeline looks at each tick of its schedule or, without one, every 30 seconds.
 */
@FunctionalInterface
public interface Probe {

  /** The present value: anything that a {@link Row} can hold, or a list of up to 8 such values. */
  @Nullable Object observe() throws Exception;

  /** Like {@link #observe()}, for a probe that can have its source give up after a time. */
  default @Nullable Object observe(Duration timeout) throws Exception {
    return observe();
  }

  /** What makes this probe slow or blind here, for {@link #test()}. */
  default List<String> findings() {
    return List.of();
  }

  default ProbeTiming timing() {
    return ProbeTiming.DEFAULT;
  }

  /** This probe with another interval. From 5 seconds to an hour is usual. */
  default Probe every(Duration interval) {
    return new TimedProbe(this, timing().withInterval(interval));
  }

  /** This probe with another time-out, which must be shorter than its interval. */
  default Probe timeout(Duration timeout) {
    return new TimedProbe(this, timing().withTimeout(timeout));
  }

  /** This probe with a daily window, which may cross midnight. Outside it no run starts. */
  default Probe between(LocalTime from, LocalTime until, ZoneId zone) {
    return new TimedProbe(this, timing().withWindow(from, until, zone));
  }

  /**
   * Observes once, whatever the window, and says what it found.
   *
   * @throws SyncException if the probe fails or runs out of time
   */
  default ProbeResult test() {
    return new ProbeWatch(this, "test").test();
  }
}
