package dev.driftless.agent.host;

import dev.driftless.agent.config.Mistake;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Logger;

/**
 * Starts things on threads of their own and keeps trying, so that a database which is away holds up
 * only those that need it. For one thread.
 */
final class Starter {
  private static final Logger LOG = Logger.getLogger(Starter.class.getName());
  private static final int LONGEST_WAIT_SECONDS = 8;

  private final CountDownLatch closing;
  private final Consumer<Mistake> refused;
  private CountDownLatch lastTried = new CountDownLatch(0);

  Starter(CountDownLatch closing, Consumer<Mistake> refused) {
    this.closing = closing;
    this.refused = refused;
  }

  void alone(String label, Runnable start) {
    launch(label, start, new CountDownLatch(0), new CountDownLatch(1));
  }

  /** Waits for the first try of the one before, so that a child finds its parent listening. */
  void inTurn(String label, Runnable start) {
    CountDownLatch before = lastTried;
    lastTried = new CountDownLatch(1);
    launch(label, start, before, lastTried);
  }

  private void launch(String label, Runnable start, CountDownLatch before, CountDownLatch tried) {
    Parallel.run(
        () -> {
          try {
            before.await();
            keepTrying(label, start, tried);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private void keepTrying(String label, Runnable start, CountDownLatch tried)
      throws InterruptedException {
    String lastSaid = "";
    for (int wait = 0;
        !closing.await(wait, TimeUnit.SECONDS);
        wait = Math.min(Math.max(1, 2 * wait), LONGEST_WAIT_SECONDS)) {
      try {
        start.run();
        LOG.info(label + " has started");
        return;
      } catch (RuntimeException e) {
        if (e instanceof Mistake mistake && wait == 0) {
          refused.accept(mistake);
          return;
        }
        String warning = label + " cannot start, and keeps trying. " + e.getMessage();
        if (!warning.equals(lastSaid) && closing.getCount() > 0) {
          LOG.warning(warning);
        }
        lastSaid = warning;
      } finally {
        tried.countDown();
      }
    }
  }
}
