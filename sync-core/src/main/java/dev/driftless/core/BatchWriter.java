package dev.driftless.core;

import java.util.Optional;

/** Applies rows to a destination in units. A writer is an immutable, thread-safe value. */
public interface BatchWriter {

  /** Starts a run. The caller closes the session. */
  WriterSession open();

  /** Where the rows go, for people, without any secret. */
  default String destination() {
    return getClass().getName();
  }

  default ConnectionUse connectionUse() {
    return ConnectionUse.NONE;
  }

  default PageSize pageSize() {
    return PageSize.DEFAULT;
  }

  /** A store whose transactions this writer's units can join, so that both commit as one. */
  default Optional<StateStore> stateStore() {
    return Optional.empty();
  }

  /**
   * Writes the host's own rows, of any tables, as one unit. They are read once, on the caller's
   * thread, and need not fit in memory. No state is stored.
   *
   * @throws SyncException at the first bad row or any other failure
   */
  default SyncReport write(Iterable<Row> rows) {
    return write(rows, 0);
  }

  /** Like {@link #write(Iterable)}, but up to so many bad rows are returned in the report. */
  default SyncReport write(Iterable<Row> rows, long continueOnErrors) {
    return DirectWrite.run(this, rows, continueOnErrors);
  }
}
