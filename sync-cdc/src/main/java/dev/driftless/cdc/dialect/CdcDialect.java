package dev.driftless.cdc.dialect;

import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The parts of change detection that are particular to one kind of database. Thread-safe. */
public interface CdcDialect {

  Capture capture();

  /** How to learn of rows that are written but not committed. */
  default OpenWrites openWrites() {
    return OpenWrites.NONE;
  }

  /** Runs work so that it cannot write, or fails if it did. */
  default <T> T readOnly(Transaction tx, Supplier<T> work) {
    return work.get();
  }

  default Syntax syntax() {
    return Syntax.STANDARD;
  }

  /** Whether the database would read a whole table or index for a query. */
  boolean scans(Transaction tx, String query);

  /** A query for the database's own counters of a table's changes, if it keeps any. */
  default Optional<String> counters(TableName table) {
    return Optional.empty();
  }

  /** Why those counters stand still here. */
  default List<String> counterFindings(Transaction tx) {
    return List.of();
  }
}
