package dev.driftless.agent.monitor;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;

/** The rows that a pipeline has sent in each step of the last five minutes. Thread-safe. */
final class Throughput {
  static final Duration STEP = Duration.ofSeconds(2);
  private static final int STEPS = 150;

  private final LongSupplier total;
  private final Deque<Long> steps = new ArrayDeque<>();
  private long counted;

  Throughput(LongSupplier total) {
    this.total = total;
  }

  synchronized void step() {
    long now = total.getAsLong();
    steps.add(now - counted);
    counted = now;
    if (steps.size() > STEPS) {
      steps.remove();
    }
  }

  /** The oldest comes first. */
  synchronized List<Long> steps() {
    return List.copyOf(steps);
  }
}
