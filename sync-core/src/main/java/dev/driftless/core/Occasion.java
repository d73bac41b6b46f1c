package dev.driftless.core;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * How one run is to go.
 *
 * @param following whether the detector is to go on until {@code yielding} says otherwise
 * @param yielding whether another call waits for its turn
 * @param caughtUp hears each time that a following detector has delivered all there is
 * @param recalled gives a reason to stop, if another host has brought one about
 */
record Occasion(
    long errorBudget,
    Retries retries,
    boolean following,
    boolean guarded,
    BooleanSupplier yielding,
    Runnable caughtUp,
    Supplier<Optional<String>> recalled,
    LongConsumer delivered) {

  /** A run that nothing supervises. */
  static Occasion plain(long errorBudget, Retries retries) {
    return new Occasion(
        errorBudget, retries, false, false, () -> false, () -> {}, Optional::empty, rows -> {});
  }
}
