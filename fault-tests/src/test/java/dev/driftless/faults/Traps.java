package dev.driftless.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Stops a connection at a chosen moment of its work, so that a fault can hit it. Thread-safe. */
final class Traps {
  /** A moment in a transaction that has written. */
  enum Moment {
    /** Any further message but the commit. */
    WRITING,
    /** The server has not heard of the commit. */
    BEFORE_COMMIT,
    /** The server has committed, and the client has not heard of it. */
    AFTER_COMMIT
  }

  /** A message that stays in its link until this is closed. */
  record Held(
      String scenario,
      Side side,
      Moment moment,
      Child child,
      Link.Wire wire,
      CompletableFuture<Void> released)
      implements AutoCloseable {
    @Override
    public void close() {
      released.complete(null);
    }
  }

  private record Trap(Predicate<Held> wanted, CompletableFuture<Held> caught) {}

  private final Set<Trap> set = ConcurrentHashMap.newKeySet();

  /** Returns null if no such message comes in time. */
  Held await(Scenario scenario, Side side, Predicate<Held> wanted, Duration time) {
    Trap trap =
        new Trap(
            wanted.and(held -> held.scenario.equals(scenario.toString()) && held.side == side),
            new CompletableFuture<>());
    set.add(trap);
    Held held = trap.caught.completeOnTimeout(null, time.toMillis(), MILLISECONDS).join();
    set.remove(trap);
    return held;
  }

  /** Returns at once, unless the message is wanted. */
  void pass(Held message) {
    if (set.stream().anyMatch(trap -> trap.wanted.test(message) && trap.caught.complete(message))) {
      message.released.join();
    }
  }
}
