package dev.driftless.benchmarks.child;

/** What a contestant that follows changes is asked to do. */
public enum Task {
  DRAIN,
  LATENCY,
  IDLE
}
