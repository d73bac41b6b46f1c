package dev.driftless.core;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A transport's answer for one batch: all rows were taken, but for those it rejects. Immutable. */
public final class Receipt {
  private static final Receipt ACCEPTED = new Receipt(null, -1, "", null, null);

  private final @Nullable Receipt earlier;
  private final int index;
  private final String reason;
  private final @Nullable UnitResult unit;
  private final @Nullable String lost;

  private Receipt(
      @Nullable Receipt earlier,
      int index,
      String reason,
      @Nullable UnitResult unit,
      @Nullable String lost) {
    this.earlier = earlier;
    this.index = index;
    this.reason = reason;
    this.unit = unit;
    this.lost = lost;
  }

  public static Receipt accepted() {
    return ACCEPTED;
  }

  /**
   * The answer of a far side that applies whole units. It counts in place of rejects by position.
   */
  public static Receipt of(UnitResult unit) {
    return new Receipt(null, -1, "", unit, null);
  }

  /**
   * The batch was not taken, as the far side lacks what came before it. The pipeline reads again
   * from its checkpoint, in a new epoch.
   */
  public static Receipt startOver(String why) {
    return new Receipt(null, -1, "", null, why);
  }

  /** This receipt with one more row rejected, by its position in the batch, from 0. */
  public Receipt reject(int row, String why) {
    return new Receipt(this, row, why, unit, lost);
  }

  /** This receipt with each row of the batch rejected that passes a test, deletions included. */
  public Receipt rejectIf(ChangeBatch batch, Predicate<Row> test, String why) {
    Receipt receipt = this;
    for (int row = 0; row < batch.rows().count(); row++) {
      if (test.test(batch.rows().get(row))) {
        receipt = receipt.reject(row, why);
      }
    }
    return receipt;
  }

  /** The reason for each rejected row, by its position. */
  public NavigableMap<Integer, String> rejected() {
    NavigableMap<Integer, String> reasons = new TreeMap<>();
    for (Receipt receipt = this; receipt.earlier != null; receipt = receipt.earlier) {
      reasons.putIfAbsent(receipt.index, receipt.reason);
    }
    return reasons;
  }

  public Optional<UnitResult> unit() {
    return Optional.ofNullable(unit);
  }

  /** Why the pipeline has to {@linkplain #startOver start over}, if so. */
  public Optional<String> lost() {
    return Optional.ofNullable(lost);
  }
}
