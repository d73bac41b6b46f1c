package dev.driftless.core;

import java.util.function.Consumer;

/** Reads a whole table, as a stream's unit sees it. */
@FunctionalInterface
public interface Scan {

  /**
   * Hands on every row, with the columns that {@link Run#wanted} or {@link Run#wantedKeys} gave.
   */
  void read(Consumer<Rows> pages);
}
