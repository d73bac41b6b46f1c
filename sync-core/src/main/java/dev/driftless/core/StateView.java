package dev.driftless.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one pipeline's state: values under keys, in named spaces. Keys sort as unsigned bytes. A
 * space's name has at most 64 characters and a key at most {@value #MAX_KEY_BYTES} bytes, though a
 * store in SQL Server refuses one of more than 664. A value may have any size.
 */
public interface StateView {
  int MAX_KEY_BYTES = 1024;

  /** The value under a key, or null. */
  byte @Nullable [] get(String space, byte[] key);

  /**
   * Up to {@code limit} entries in key order.
   *
   * @param after the last key of the previous call, or null to start at the first
   */
  List<StateEntry> scan(String space, byte @Nullable [] after, int limit);

  /** Whether another pipeline of this store has such an entry, if the store can tell. */
  default boolean isInAnother(String space, byte[] key) {
    return false;
  }
}
