package dev.driftless.core;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A transport's answer for one batch: all rows were taken, but for those it rejects. Immutable. */
public final class Receipt {
  private static final Receipt ACCEPTED = new Receipt(null, -1, "");

  private final @Nullable Receipt earlier;
  private final int index;
  private final String reason;

  private Receipt(@Nullable Receipt earlier, int index, String reason) {
    this.earlier = earlier;
    this.index = index;
    this.reason = reason;
  }

  public static Receipt accepted() {
    return ACCEPTED;
  }

  /** This receipt with one more row rejected, by its position in the batch, from 0. */
  public Receipt reject(int row, String why) {
    return new Receipt(this, row, why);
  }

  /** The reason for each rejected row, by its position. */
  public NavigableMap<Integer, String> rejected() {
    NavigableMap<Integer, String> reasons = new TreeMap<>();
    for (Receipt receipt = this; receipt.earlier != null; receipt = receipt.earlier) {
      reasons.putIfAbsent(receipt.index, receipt.reason);
    }
    return reasons;
  }
}
