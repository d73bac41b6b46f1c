package dev.driftless.testkit;

import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A server that was started, as a process or else in a container. */
record Running(
    InetSocketAddress address, Login admin, Runnable stop, @Nullable LocalProcess process) {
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
