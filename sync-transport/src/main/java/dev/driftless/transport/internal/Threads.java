package dev.driftless.transport.internal;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/** Makes named threads, and waits for them to end. Thread-safe. */
public final class Threads implements ThreadFactory {
  private final String name;
  private final Set<Thread> made = ConcurrentHashMap.newKeySet();

  public Threads(String name) {
    this.name = name;
  }

  @Override
  public Thread newThread(Runnable work) {
    made.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(work, name);
    made.add(thread);
    return thread;
  }

  /** Waits for all but the caller. An interrupt ends the wait. */
  public void join() {
    made.remove(Thread.currentThread());
    join(made);
  }

  public static void join(Collection<Thread> threads) {
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
