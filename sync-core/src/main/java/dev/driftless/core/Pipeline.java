package dev.driftless.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Delivers what a {@link ChangeDetector} finds to a {@link BatchWriter}, a {@link Transport} or a
 * lambda. Its name is its durable identity.
 *
 * <p>By default no bad row is tolerated, and a passing fault is tried 5 times. A pipeline is
 * thread-safe, and its runs never overlap, in one host or across several. Whoever builds it closes
 * it; it does not close its databases.
 */
public final class Pipeline implements AutoCloseable {
  private final Settings settings;
  private final ChangeDetector detector;
  private final @Nullable Probe probe;
  private final Object running = new Object();
  private volatile @Nullable Execution current;
  private volatile boolean closed;

  Pipeline(Settings settings, ChangeDetector detector, @Nullable Probe probe) {
    this.settings = settings;
    this.detector = detector;
    this.probe = probe;
  }

  /** Starts building a pipeline with a name of 1 to 100 characters. */
  public static PipelineBuilder named(String name) {
    return new PipelineBuilder(name);
  }

  public String name() {
    return settings.name();
  }

  /**
   * Delivers what there is, and returns.
   *
   * @throws SyncException with the run's report, if it fails
   */
  public SyncReport runOnce() {
    return execute(
        settings.continueOnErrors(),
        attempt -> {
          if (probe != null) {
            return ProbeGate.run(probe, detector, attempt);
          }
          detector.open(attempt);
          return SyncReport.Outcome.COMPLETED;
        });
  }

  /** The stored rejects that no later write has superseded. */
  public List<Reject> rejects() {
    List<Reject> rejects = new ArrayList<>();
    RejectLog.forEach(store().view(name()), (key, reject) -> rejects.add(reject));
    return rejects;
  }

  /** Sends the stored rejects again. Those that still fail stay stored, and do not fail the run. */
  public SyncReport replayRejects() {
    store();
    return execute(
        Long.MAX_VALUE,
        attempt -> {
          Replay.run(attempt);
          return SyncReport.Outcome.COMPLETED;
        });
  }

  private StateStore store() {
    StateStore store = settings.store();
    if (store == null) {
      throw new IllegalStateException(
          settings.label() + " has no state store, so its rejects are only in its reports");
    }
    return store;
  }

  private SyncReport execute(long errorBudget, Execution.Job job) {
    Execution outer = current;
    if (Thread.holdsLock(running) || (outer != null && outer.ownsCurrentThread())) {
      throw new IllegalStateException(settings.label() + " cannot be run from within its own run");
    }
    synchronized (running) {
      try {
        Execution execution = new Execution(settings, errorBudget);
        current = execution;
        if (closed) {
          throw new IllegalStateException(settings.label() + " is closed");
        }
        return execution.run(job);
      } finally {
        current = null;
      }
    }
  }

  /** Ends a run in progress at its next page, and waits for that. Its open units roll back. */
  @Override
  public void close() {
    closed = true;
    Execution execution = current;
    if (execution != null) {
      execution.stop("It was closed");
      if (execution.ownsCurrentThread()) {
        return;
      }
    }
    synchronized (running) {
      current = null;
    }
  }
}
