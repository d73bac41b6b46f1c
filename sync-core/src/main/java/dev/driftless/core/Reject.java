package dev.driftless.core;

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

  /** Safe to log: values other than the key are taken out of the reason. */
  @Override
  public String toString() {
    return table()
        + (key.isEmpty() ? "" : " [" + key + "]")
        + (column.isEmpty() ? "" : ", column " + column)
        + ": "
        + Redaction.of(this)
        + (sqlState.isEmpty() ? "" : " (SQLState " + sqlState + ")");
  }
}
