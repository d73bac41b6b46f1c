package dev.driftless.core;

import org.jspecify.annotations.Nullable;

/**
 * A cheap look at a source that decides whether a pipeline runs, never what it brings. The pipeline
 * runs at the first observation and whenever the value differs from that of its last successful
 * run. It also runs after a run that failed, or that only finished an earlier load.
 */
@FunctionalInterface
public interface Probe {

  /** The present value: anything that a {@link Row} can hold, or a list of such values. */
  @Nullable Object observe() throws Exception;
}
