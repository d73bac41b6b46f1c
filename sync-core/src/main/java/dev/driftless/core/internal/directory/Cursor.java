package dev.driftless.core.internal.directory;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Entries in key order, removals included. */
interface Cursor {

  /** The next entry, or null after the last. */
  Map.@Nullable Entry<byte[], Value> next();
}
