package dev.driftless.core;

import dev.driftless.core.internal.Names;

/**
 * A row that the destination did not take.
 *
 * @param row the row after the pipeline's rules and masks
 * @param key the values that identify it, such as {@code id=7}; empty if it has no key
 * @param column the columns at fault, joined by commas; empty if not known
 * @param sqlState the SQLState; empty if there is none
 * @param reason the destination's text, or ours. The former can quote a value.
 * @param replayable false if sending the row again would be wrong, as for a repeated key
 */
public record Reject(
    Row row, String key, String column, String sqlState, String reason, boolean replayable) {

  public Reject {
    row = row.detach();
  }

  public String table() {
    return row.table();
  }

  /** The reason, with the row's values other than the key taken out. */
  public String redactedReason() {
    return Redaction.of(this);
  }

  /** Safe to log, as it has the {@link #redactedReason()}. */
  @Override
  public String toString() {
    return Names.oneLine(
        table()
            + (key.isEmpty() ? "" : " [" + key + "]")
            + (column.isEmpty() ? "" : ", column " + column)
            + ": "
            + redactedReason()
            + (sqlState.isEmpty() ? "" : " (SQLState " + sqlState + ")"));
  }
}
