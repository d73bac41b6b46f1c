package dev.driftless.jdbc.dialect;

import dev.driftless.core.SyncException;

/**
 * A statement failed because of some row in it. Once it is rolled back, the transaction can go on.
 */
public final class RowFault extends SyncException {
  private final transient Fault fault;

  public RowFault(Fault fault) {
    super(fault.message());
    this.fault = fault;
  }

  /** They come by the thousand, and the stack says nothing about the row. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }

  public Fault fault() {
    return fault;
  }
}
