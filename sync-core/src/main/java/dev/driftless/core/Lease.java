package dev.driftless.core;

/** The right to change one pipeline's state. Thread-safe; whoever acquired it closes it. */
public interface Lease extends AutoCloseable {

  /** Starts a transaction. Several may be open at once, each on its own thread. */
  StateTransaction begin();

  /** Extends the lease by its term. Returns false if another holder has taken it. */
  boolean renew();

  /** Gives the lease up. */
  @Override
  void close();
}
