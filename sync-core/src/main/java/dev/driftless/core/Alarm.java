package dev.driftless.core;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** Lets one thread wait, and others wake it. A ring counts until that thread resets it. */
final class Alarm {
  private boolean rung;
  private Instant notBefore = Instant.MIN;

  /** Ends a sleep and a postponement, also one that is about to begin. */
  synchronized void ring() {
    rung = true;
    notBefore = Instant.MIN;
    notifyAll();
  }

  /** To be called before the thread looks at what a ring would announce. */
  synchronized void reset() {
    rung = false;
  }

  synchronized void putOff(Duration time) {
    if (!rung) {
      notBefore = Instant.now().plus(time);
    }
  }

  synchronized Instant notBefore() {
    return notBefore;
  }

  synchronized void sleep(Duration time) {
    long deadline = System.nanoTime() + time.toNanos();
    while (!rung && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        // A host's job may leave the flag set. Only closing ends a started pipeline.
        return;
      }
    }
  }
}
