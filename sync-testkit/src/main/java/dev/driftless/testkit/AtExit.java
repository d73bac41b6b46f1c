package dev.driftless.testkit;

/** A clean-up that runs once: when asked, or else when the JVM ends. */
final class AtExit implements Runnable {
  private final Runnable action;
  private final Thread hook = new Thread(this::runOnce, "driftless-testkit-cleanup");
  private boolean done;

  private AtExit(Runnable action) {
    this.action = action;
  }

  static AtExit register(Runnable action) {
    AtExit cleanUp = new AtExit(action);
    Runtime.getRuntime().addShutdownHook(cleanUp.hook);
    return cleanUp;
  }

  @Override
  public void run() {
    runOnce();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook has been started already, and finds its work done.
    }
  }

  private synchronized void runOnce() {
    if (!done) {
      done = true;
      action.run();
    }
  }
}
