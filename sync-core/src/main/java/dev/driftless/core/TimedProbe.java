package dev.driftless.core;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A probe with other timing. */
record TimedProbe(Probe probe, ProbeTiming timing) implements Probe {

  @Override
  public @Nullable Object observe() throws Exception {
    return observe(timing.timeout());
  }

  @Override
  public @Nullable Object observe(Duration timeout) throws Exception {
    return probe.observe(timeout);
  }

  @Override
  public List<String> findings() {
    return probe.findings();
  }
}
