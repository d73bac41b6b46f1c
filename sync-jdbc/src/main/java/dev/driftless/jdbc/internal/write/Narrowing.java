package dev.driftless.jdbc.internal.write;

import dev.driftless.core.Rows;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Applies a page, and narrows each failure down to its row. */
final class Narrowing {

  /** What an operation reports to have the same rows rolled back and given to it again. */
  static final Fault AGAIN = Fault.of(Fault.Cause.OTHER, "", "again");

  /** Hears of rows that failed: one, unless it has asked to be spared the narrowing. */
  interface Failures {
    void at(int from, int to, Fault fault);
  }

  private final Transaction tx;
  private final Rows rows;
  private final Stride stride;
  private final ToLongFunction<Rows> operation;
  private final Predicate<Fault> wholesale;
  private final Failures failures;
  private long total;

  private Narrowing(
      Transaction tx,
      Rows rows,
      Stride stride,
      ToLongFunction<Rows> operation,
      Predicate<Fault> wholesale,
      Failures failures) {
    this.tx = tx;
    this.rows = rows;
    this.stride = stride;
    this.operation = operation;
    this.wholesale = wholesale;
    this.failures = failures;
  }

  /**
   * Applies the rows in their order, and returns the sum of the operation's results.
   *
   * @param wholesale whether a fault may be reported for all rows of its statement
   */
  static long apply(
      Transaction tx,
      Rows rows,
      Stride stride,
      ToLongFunction<Rows> operation,
      Predicate<Fault> wholesale,
      Failures failures) {
    Narrowing narrowing = new Narrowing(tx, rows, stride, operation, wholesale, failures);
    for (int from = 0; from < rows.count(); ) {
      from = narrowing.advance(from, (int) Math.min(rows.count(), (long) from + stride.next()));
    }
    return narrowing.total;
  }

  /** Settles the rows from {@code from} to the first bad one or to {@code to}, and says how far. */
  private int advance(int from, int to) {
    Rows some = rows.slice(from, to);
    Fault fault = tx.attempt(() -> total += operation.applyAsLong(some)).orElse(null);
    if (fault == null) {
      stride.passed(to - from);
      return to;
    }
    if (fault.cause() == AGAIN.cause()) {
      return from;
    }
    if (wholesale.test(fault)) {
      failures.at(from, to, fault);
      return to;
    }
    if (to - from == 1) {
      stride.failed();
      failures.at(from, to, fault);
      return to;
    }
    // The database's hint only chooses where to cut. A row is blamed only if it fails alone.
    boolean hinted = fault.row() >= 0 && fault.row() < to - from;
    int cut = hinted ? from + fault.row() : (from + to) >>> 1;
    int reached = cut == from ? cut : advance(from, cut);
    return reached < cut ? reached : advance(cut, hinted ? cut + 1 : to);
  }
}
