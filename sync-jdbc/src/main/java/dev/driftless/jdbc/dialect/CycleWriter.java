package dev.driftless.jdbc.dialect;

import dev.driftless.core.Rows;

/**
 * Inserts or deletes rows that refer to each other, which no order of single statements can. It is
 * used once, under a savepoint that the caller rolls back unless all went well.
 */
public interface CycleWriter extends AutoCloseable {

  /**
   * Takes rows whose parents may come later. Like a {@link RowWriter}, it may throw {@link
   * RowFault}.
   *
   * @param onlyAbsent whether to pass over those whose key is present
   * @return how many are new
   */
  long insert(Target target, Rows rows, boolean onlyAbsent);

  /** Once all rows have been taken: the keys of those of them that have no parent. */
  Rows orphans(Target target, Rows rows);

  /** Takes keys of rows that may still be referred to, and returns how many are present. */
  long delete(Target keys, Rows rows);

  /** Makes the changes final, or throws {@link RowFault} if they would break a foreign key. */
  void complete();

  @Override
  void close();
}
