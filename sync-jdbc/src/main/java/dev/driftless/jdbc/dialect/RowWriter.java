package dev.driftless.jdbc.dialect;

import dev.driftless.core.Rows;

/**
 * Writes pages whose values fit their target, with no key twice but in {@link #insert}. A bad row
 * makes a call throw {@link RowFault}, and the caller rolls back what the call did.
 */
public interface RowWriter {

  void insert(Target target, Rows rows);

  /** Inserts the rows whose key is absent, and returns their count. */
  long insertAbsent(Target target, Rows rows);

  /**
   * Updates the rows whose key is present, and returns the count of at least those that changed.
   */
  long update(Target target, Rows rows);

  /** Updates or inserts each row, and returns the count of those inserted. */
  long upsert(Target target, Rows rows);

  /** Deletes the rows with these keys, and returns their count. */
  long delete(Target keys, Rows rows);
}
