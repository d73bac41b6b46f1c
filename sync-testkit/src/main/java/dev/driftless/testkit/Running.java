package dev.driftless.testkit;

import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A server that was started, in a container or as a process. */
record Running(InetSocketAddress address, Login admin, Runnable stop) {
  static final Duration START_LIMIT = Duration.ofMinutes(3);

  /** Waits until the administrator can log in. Returns false if the server ends first. */
  boolean awaitLogin(BooleanSupplier alive) throws InterruptedException {
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    while (alive.getAsBoolean()) {
      try (Connection ignored = admin.connect()) {
        return true;
      } catch (SQLException e) {
        if (System.nanoTime() - deadline > 0) {
          throw Login.failure("log in as " + admin + " within " + START_LIMIT, e);
        }
        Thread.sleep(100);
      }
    }
    return false;
  }
}
