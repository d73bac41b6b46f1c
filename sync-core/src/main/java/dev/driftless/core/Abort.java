package dev.driftless.core;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The first failure among the threads of an attempt, and the monitor on which they wait. */
final class Abort {
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Throwable cause;

  synchronized void fail(Throwable failure) {
    // Wrapped here, so that an interrupt is restored on the thread that had it and on no other.
    Throwable unchecked = failure instanceof Exception e ? SyncException.unchecked(e) : failure;
    if (cause == null) {
      cause = unchecked;
    }
    notifyAll();
  }

  void enlist(Thread thread) {
    threads.removeIf(known -> known.getState() == Thread.State.TERMINATED);
    threads.add(thread);
  }

  boolean ownsCurrentThread() {
    return threads.contains(Thread.currentThread());
  }

  boolean failed() {
    return cause != null;
  }

  /** Throws the failure, if there is one. An interrupt of the caller is one. */
  void check() {
    if (Thread.currentThread().isInterrupted()) {
      fail(new InterruptedException());
    }
    Throwable failure = cause;
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof Exception exception) {
      throw SyncException.unchecked(exception);
    }
  }

  /** Waits so long, unless a failure comes first, which it throws. */
  synchronized void pause(long millis) {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    try {
      while (!failed() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      fail(e);
    }
    check();
  }

  /** Waits for a thread to end. An interrupt fails the attempt, which makes it end. */
  void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        fail(e);
        interrupted = Thread.interrupted();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Cleans up with an interrupt put aside, as pools and file channels refuse to work under one. */
  static void cleanUp(Runnable work) {
    boolean interrupted = Thread.interrupted();
    try {
      work.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
