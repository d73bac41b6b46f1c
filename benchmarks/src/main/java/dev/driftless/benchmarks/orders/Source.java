package dev.driftless.benchmarks.orders;

import dev.driftless.testkit.TestDatabase;
import java.nio.file.Path;

/** A filled {@code orders} table, and the checksum of the rows that must arrive from it. */
public record Source(TestDatabase database, Checksum goodRows, int badRows) {
  static Source fill(TestDatabase database, Path file, int rows, Flaw flaw) {
    OrdersTable.fill(database, file);
    Checksum good = Checksum.where(database, flaw.goodRows());
    long all = database.count("orders");
    if (all != rows || all - good.rows() != flaw.badRows()) {
      throw new IllegalStateException(
          "%s holds %s rows with %s bad ones, not %s with %s"
              .formatted(database, all, all - good.rows(), rows, flaw.badRows()));
    }
    return new Source(database, good, flaw.badRows());
  }
}
