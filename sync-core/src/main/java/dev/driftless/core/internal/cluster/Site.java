package dev.driftless.core.internal.cluster;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What one task has opened in the process that runs it. For one thread. */
public final class Site implements AutoCloseable {
  private final Map<Object, Object> opened = new HashMap<>();
  private final Deque<Runnable> closing = new ArrayDeque<>();

  /** What has been opened under an equal key, or else a new one that closes with this site. */
  public <T> T once(Object key, Class<T> type, Supplier<T> open, Consumer<T> close) {
    if (!opened.containsKey(key)) {
      T fresh = open.get();
      opened.put(key, fresh);
      closing.push(() -> close.accept(fresh));
    }
    return type.cast(requireNonNull(opened.get(key)));
  }

  @Override
  public void close() {
    closing.forEach(Runnable::run);
  }
}
