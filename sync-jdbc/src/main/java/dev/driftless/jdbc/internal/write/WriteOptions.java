package dev.driftless.jdbc.internal.write;

import org.jspecify.annotations.Nullable;

/**
 * How a writer treats rows and tables.
 *
 * @param softDelete the column that marks a deleted row, or null to delete
 */
public record WriteOptions(
    WriteMode mode, @Nullable String softDelete, boolean createMissing, boolean rounding) {

  public static final WriteOptions DEFAULT = new WriteOptions(WriteMode.UPSERT, null, false, false);

  public WriteOptions {
    if (softDelete != null && mode != WriteMode.UPSERT) {
      throw new IllegalArgumentException(
          "softDelete needs upsert(), since insert() and insertIfAbsent() would leave a returning row marked");
    }
  }

  public WriteOptions withMode(WriteMode other) {
    return new WriteOptions(other, softDelete, createMissing, rounding);
  }

  public WriteOptions withSoftDelete(String column) {
    return new WriteOptions(mode, column, createMissing, rounding);
  }

  public WriteOptions withCreateMissing() {
    return new WriteOptions(mode, softDelete, true, rounding);
  }

  public WriteOptions withRounding() {
    return new WriteOptions(mode, softDelete, createMissing, true);
  }
}
