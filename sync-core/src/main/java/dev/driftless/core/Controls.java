package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.internal.Digests;
import dev.driftless.core.internal.LogContext;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/**
 * A pipeline's durable {@link Orders}. They are kept under a name and lease of their own, so that
 * any host can change them while another runs the pipeline. Thread-safe.
 */
final class Controls {
  private static final String SPACE = ".controls";
  private static final byte[] KEY = {0};
  private static final Duration TERM = Duration.ofSeconds(10);

  private final StateStore store;
  private final String name;
  private final Settings settings;
  private final AtomicReference<Orders> last = new AtomicReference<>(Orders.NONE);

  Controls(Settings settings) {
    this.settings = settings;
    this.store = settings.store() != null ? settings.store() : new MemoryStore();
    this.name = "controls of " + HexFormat.of().formatHex(Digests.sha256(settings.name()));
  }

  Orders read() {
    Orders before = last.get();
    byte[] stored = store.view(name).get(SPACE, KEY);
    Orders orders = stored == null ? Orders.NONE : Orders.decode(stored);
    // A slow read must not undo a change that overtook it.
    last.compareAndSet(before, orders);
    return orders;
  }

  /** The orders as they were last read or written here. */
  Orders last() {
    return requireNonNull(last.get());
  }

  synchronized Orders change(UnaryOperator<Orders> change) {
    return LogContext.call(
        settings.name(),
        () -> settings.retries().call(settings.label(), new Abort(), () -> changeOnce(change)));
  }

  /** Waiting for another host's change is no fault, so it does not use up the retries. */
  private Lease acquire() {
    long deadline = System.nanoTime() + TERM.toNanos();
    do {
      Optional<Lease> lease = store.acquire(name, TERM);
      if (lease.isPresent()) {
        return lease.get();
      }
      new Abort().pause(20);
    } while (deadline - System.nanoTime() > 0);
    throw new PassingFault("Another host is changing the controls");
  }

  private Orders changeOnce(UnaryOperator<Orders> change) {
    try (Lease lease = acquire()) {
      Orders orders = change.apply(read());
      try (StateTransaction state = lease.begin()) {
        state.put(SPACE, List.of(new StateEntry(KEY, orders.encode())));
        state.commit();
      }
      last.set(orders);
      return orders;
    }
  }
}
