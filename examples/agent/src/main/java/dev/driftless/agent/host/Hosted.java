package dev.driftless.agent.host;

import dev.driftless.core.SyncException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A pipeline, node or receiver, which is opened when it is first needed. Thread-safe. */
public final class Hosted<T> {
  private final String name;
  private final Supplier<T> opener;
  private final Consumer<T> closer;
  private volatile @Nullable T open;
  private volatile @Nullable RuntimeException failure;
  private boolean closed;

  Hosted(String name, Supplier<T> opener, Consumer<T> closer) {
    this.name = name;
    this.opener = opener;
    this.closer = closer;
  }

  public String name() {
    return name;
  }

  /** Opens it, unless it is open. After a failure, the next call tries again. */
  public synchronized T get() {
    if (closed) {
      throw new SyncException("The agent is stopping");
    }
    T known = open;
    if (known == null) {
      try {
        known = opener.get();
      } catch (RuntimeException e) {
        failure = e;
        throw e;
      }
      open = known;
      failure = null;
    }
    return known;
  }

  public Optional<T> ifOpen() {
    return Optional.ofNullable(open);
  }

  Optional<RuntimeException> failure() {
    return Optional.ofNullable(failure);
  }

  synchronized void close() {
    closed = true;
    ifOpen().ifPresent(closer);
  }
}
