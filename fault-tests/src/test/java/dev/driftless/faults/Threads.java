package dev.driftless.faults;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Runs the harness's work on threads of its own. */
final class Threads {
  interface Work {
    void run() throws Exception;
  }

  private Threads() {}

  static <T> CompletableFuture<T> call(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                result.complete(work.call());
              } catch (Exception | AssertionError e) {
                result.completeExceptionally(e);
              }
            });
    thread.setDaemon(true);
    thread.start();
    return result;
  }

  /** For work that ends when a socket or pipe does, so that nobody asks how. */
  static void start(Work work) {
    var unused = call(returning(work));
  }

  /** Waits for all, and throws if any has failed. */
  static void together(List<Work> works) {
    CompletableFuture.allOf(
            works.stream().map(work -> call(returning(work))).toArray(CompletableFuture<?>[]::new))
        .join();
  }

  private static Callable<Work> returning(Work work) {
    return () -> {
      work.run();
      return work;
    };
  }
}
