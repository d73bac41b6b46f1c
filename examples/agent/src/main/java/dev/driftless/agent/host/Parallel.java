package dev.driftless.agent.host;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Lets waits for databases that are away overlap, where they would add up. */
public final class Parallel {
  private Parallel() {}

  /** Begins some work on a thread of its own, which does not keep the JVM alive. */
  public static <T> CompletableFuture<T> begin(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Parallel::run);
  }

  public static void run(Runnable work) {
    Thread thread = new Thread(work, "driftless-agent");
    thread.setDaemon(true);
    thread.start();
  }
}
