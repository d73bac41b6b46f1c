package dev.driftless.core;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The first failure among the threads of an attempt, and the monitor on which they wait. */
final class Abort {
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Throwable cause;

  synchronized void fail(Throwable failure) {
    if (cause == null) {
      cause = failure;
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

  /** Throws the failure, if there is one. */
  void check() {
    Throwable failure = cause;
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof Exception exception) {
      throw SyncException.unchecked(exception);
    }
  }

  /** Waits for a thread to end. An interrupt fails the attempt, which makes it end. */
  void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
        fail(e);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
