package dev.driftless.core;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Batches that take effect together. For one thread. */
@FunctionalInterface
public interface WriteUnit extends AutoCloseable {

  /**
   * Applies a batch, or keeps some of it back until {@link #settle}. A change that is kept back
   * beyond the next batch must be dropped, not rejected, once a newer one for its key has come.
   */
  void write(ChangeBatch batch);

  /**
   * Applies or rejects whatever was kept back. No batch follows.
   *
   * @param later null, unless this unit is one split of a load. Then it takes rows that may go in
   *     once the other splits have, and they come again in a closing unit.
   */
  default void settle(@Nullable Consumer<Rows> later) {}

  /**
   * Makes the unit durable, unless it has joined a state transaction. After a {@link PassingFault}
   * its rows come again, so a commit whose result is unknown throws one only if that does no harm.
   */
  default void commit() {}

  /** Discards whatever has not been committed. */
  @Override
  default void close() {}
}
