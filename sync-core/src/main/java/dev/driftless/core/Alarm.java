package dev.driftless.core;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** Lets one thread wait, and others wake it. A ring counts until that thread resets it. */
final class Alarm {
  private boolean rung;

  /** In elapsed time, so that a clock which is set back does not make a postponement longer. */
  private long postponedUntil = System.nanoTime();

  /** Ends a sleep and a postponement, also one that is about to begin. */
  synchronized void ring() {
    rung = true;
    postponedUntil = System.nanoTime();
    notifyAll();
  }

  /** To be called before the thread looks at what a ring would announce. */
  synchronized void reset() {
    rung = false;
  }

  synchronized void putOff(Duration time) {
    if (!rung) {
      postponedUntil = System.nanoTime() + time.toNanos();
    }
  }

  synchronized Instant notBefore() {
    long left = postponedUntil - System.nanoTime();
    return left > 0 ? Instant.now().plusNanos(left) : Instant.MIN;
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
