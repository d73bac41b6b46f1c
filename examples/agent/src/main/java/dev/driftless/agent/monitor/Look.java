package dev.driftless.agent.monitor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A question to databases that all viewers share. It is asked at most once a second, and never
 * twice at a time, however long the answer takes. Thread-safe.
 */
final class Look<T> {
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Supplier<T> question;
  private @Nullable CompletableFuture<T> answer;
  private long answeredAt;
  private @Nullable T last;

  Look(Supplier<T> question) {
    this.question = question;
  }

  synchronized CompletableFuture<T> ask(Executor threads) {
    if (answer == null || (answer.isDone() && System.nanoTime() - answeredAt > FRESH_NANOS)) {
      answer = CompletableFuture.supplyAsync(() -> keep(question.get()), threads);
    }
    return answer;
  }

  private synchronized T keep(T value) {
    last = value;
    answeredAt = System.nanoTime();
    return value;
  }

  synchronized T lastOr(T unknown) {
    return last == null ? unknown : last;
  }
}
