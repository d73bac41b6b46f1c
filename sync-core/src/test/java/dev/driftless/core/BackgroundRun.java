package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;

/** A run on a thread of its own. */
final class BackgroundRun {
  final Thread thread;
  private volatile SyncReport report;
  private volatile SyncException failure;
  private volatile boolean endedInterrupted;

  BackgroundRun(Pipeline pipeline) {
    thread =
        new Thread(
            () -> {
              try {
                report = pipeline.runOnce();
              } catch (SyncException e) {
                failure = e;
              }
              endedInterrupted = Thread.currentThread().isInterrupted();
            });
    thread.start();
  }

  SyncReport report() throws InterruptedException {
    thread.join();
    assertThat(failure).isNull();
    return report;
  }

  SyncException failure() throws InterruptedException {
    thread.join();
    return failure;
  }

  boolean endedInterrupted() throws InterruptedException {
    thread.join();
    return endedInterrupted;
  }
}
