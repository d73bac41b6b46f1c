package dev.driftless.core.internal.compare;

import dev.driftless.core.Scan;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.LogContext;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a producer on a thread of its own, one item ahead of whoever takes them. */
public final class ReadAhead<T> implements AutoCloseable {
  private final Thread thread;
  private @Nullable T item;
  private @Nullable Throwable failure;
  private boolean ended;
  private boolean closed;

  public ReadAhead(Consumer<Consumer<T>> producer) {
    thread = new Thread(LogContext.inherited(() -> produce(producer)), "driftless-reader");
    thread.start();
  }

  private void produce(Consumer<Consumer<T>> producer) {
    Throwable failed = null;
    try {
      producer.accept(this::put);
    } catch (RuntimeException | Error e) {
      failed = e;
    }
    synchronized (this) {
      failure = failed;
      ended = true;
      notifyAll();
    }
  }

  private synchronized void put(T next) {
    waitUntil(() -> item == null || closed);
    if (closed) {
      throw new SyncException("Nobody wants these rows any more");
    }
    item = next;
    notifyAll();
  }

  /** The next item, or null after the last. It throws what the producer threw. */
  public synchronized @Nullable T take() {
    waitUntil(() -> item != null || ended);
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    T next = item;
    item = null;
    notifyAll();
    return next;
  }

  private synchronized void waitUntil(BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SyncException("It was interrupted", e);
    }
  }

  /** A scan that reads on its own thread while its pages are being used. */
  public static Scan of(Scan scan) {
    return pages -> forEach(scan::read, pages);
  }

  /** Hands each item of a producer to an action, on the caller's thread. */
  public static <T> void forEach(Consumer<Consumer<T>> producer, Consumer<T> action) {
    try (ReadAhead<T> ahead = new ReadAhead<>(producer)) {
      for (T item = ahead.take(); item != null; item = ahead.take()) {
        action.accept(item);
      }
    }
  }

  /** Stops the producer at its next item, and waits for that. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
