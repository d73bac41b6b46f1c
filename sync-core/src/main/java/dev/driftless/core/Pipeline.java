package dev.driftless.core;

import dev.driftless.core.internal.LogContext;
import dev.driftless.core.internal.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Delivers what a {@link ChangeDetector} finds to a {@link BatchWriter}, a {@link Transport} or a
 * lambda. Its name is its durable identity.
 *
 * <p>By default no bad row is tolerated, and a passing fault is tried 5 times. A pipeline is
 * thread-safe, and its runs never overlap, in one host or across several. Its controls are stored
 * with its state, so they hold after a restart and reach other hosts within seconds. Whoever builds
 * it closes it; it does not close its databases.
 */
public final class Pipeline implements AutoCloseable {
  private final Settings settings;
  private final ChangeDetector detector;
  private final @Nullable ProbeWatch probe;
  private final @Nullable Schedule schedule;
  private final Controls controls;
  private final Runs runs;
  private final Installation installation;
  private final Monitor monitor;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable Background background;

  Pipeline(
      Settings settings,
      ChangeDetector detector,
      @Nullable ProbeWatch probe,
      @Nullable Schedule schedule) {
    this.settings = settings;
    this.detector = detector;
    this.probe = probe;
    this.schedule = schedule;
    this.controls = new Controls(settings);
    this.runs = new Runs(settings, detector, probe, controls);
    this.installation = new Installation(settings, detector, controls, runs);
    this.monitor = new Monitor(settings, detector, probe, controls, runs);
  }

  /** Starts building a pipeline with a name of 1 to 100 characters. */
  public static PipelineBuilder named(String name) {
    return new PipelineBuilder(name);
  }

  public String name() {
    return settings.name();
  }

  /**
   * Delivers what there is, and returns. The report's outcome says if there was a reason not to.
   *
   * @throws SyncException with the run's report, if it fails or is stopped
   */
  public SyncReport runOnce() {
    return runs.execute(runs.once(settings.continueOnErrors(), settings.retries()), runs::sync);
  }

  /**
   * Keeps running in the background until it is closed: by its schedule, else by its probe's
   * interval, else by following a detector that captures changes. Failures are logged, shown in
   * {@link #status()} and tried again.
   */
  public synchronized void start() {
    runs.requireOpen();
    if (background != null) {
      return;
    }
    ProbeTiming timing = probe == null ? null : probe.timing();
    if (schedule == null && timing == null && !detector.captures()) {
      throw new IllegalStateException(
          settings.label() + " needs schedule(...) or when(...) to run in the background");
    }
    Background started =
        new Background(
            settings,
            runs,
            controls,
            schedule == null && timing != null ? Schedule.every(timing.interval()) : schedule,
            timing);
    background = started;
    started.start();
  }

  /**
   * Like {@link #start()}, for a program that has nothing else to do: it returns once another
   * thread has closed the pipeline.
   *
   * @throws InterruptedException if the wait is interrupted, which leaves the pipeline running
   */
  public void runUntilClosed() throws InterruptedException {
    start();
    closed.await();
  }

  /**
   * Undoes {@link #disable()}, and installs what the detector needs in its source. The next run
   * then loads the rows. A new pipeline needs no call: its first run does both.
   */
  public void enable() {
    order(orders -> orders.withEnable(Instant.now()), false);
    if (detector.captures()) {
      runs.outsideRun(installation::install);
    }
  }

  /**
   * Stops the pipeline in every host and removes what the detector installed in its source. Once it
   * is enabled again, with this strategy or another, it sends everything anew. Called from within a
   * run, it returns at once, and the removal follows the run.
   */
  public void disable() {
    if (settings.store() != null) {
      Lineage.refuseForeignCapture(detector, settings.store().view(name()));
    }
    order(Orders::withDisable, false);
    runs.outsideRun(installation::uninstall);
  }

  /** Stops delivering, and ends a run in progress. Capture goes on, so nothing is lost. */
  public void pause() {
    order(orders -> orders.withPause(true), false);
  }

  public void resume() {
    order(orders -> orders.withPause(false), false);
  }

  /** Has the next run send every row again. A started pipeline runs at once. */
  public void resend() {
    order(Orders::withResend, true);
  }

  /** Like {@link #resend()}, for one of the detector's tables. */
  public void reload(String table) {
    String exact = Names.require(detector.tables(), table, "table of pipeline " + name());
    order(orders -> orders.withReload(exact), true);
  }

  private void order(UnaryOperator<Orders> change, boolean run) {
    runs.requireOpen();
    runs.order(
        change,
        () -> {
          Background started = background;
          if (started != null) {
            started.wake(run);
          }
        });
  }

  /** How the pipeline is doing. It asks the state store and the source, and does without either. */
  public PipelineStatus status() {
    return LogContext.call(name(), () -> monitor.status(background));
  }

  /**
   * How far the load or backlog has come that this host is delivering, if there is one. While
   * following, it counts from when the pipeline last caught up. It asks no database.
   */
  public Optional<Progress> progress() {
    return runs.progress();
  }

  /** The same as {@link PipelineStatus#rowsSent()}, without asking a database. */
  public long rowsSent() {
    return runs.meter().total();
  }

  /**
   * Compares the source, after this pipeline's rules, with the destination, and changes nothing.
   * Where the destination cannot be read back, it counts as having what was delivered to it.
   * Changes that are still on their way show as differences.
   */
  public Comparison verify() {
    return LogContext.call(name(), () -> runs.verify(contents()));
  }

  /**
   * Sends what {@link #verify()} would find, deletions included, as one unit. An empty source for a
   * table that has rows is an error.
   *
   * @throws SyncException with the run's report, if it fails or is stopped
   */
  public SyncReport resync() {
    return runs.resync(contents(), false);
  }

  /** Like {@link #resync()}, and empties a table whose source has no rows. */
  public SyncReport resyncEvenIfEmpty() {
    return runs.resync(contents(), true);
  }

  private Contents contents() {
    return detector
        .contents()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    settings.label() + " cannot compare, since its detector has no contents()"));
  }

  /** The stored rejects that no later write has superseded. */
  public List<Reject> rejects() {
    List<Reject> rejects = new ArrayList<>();
    RejectLog.forEach(store().view(name()), (key, reject) -> rejects.add(reject));
    return rejects;
  }

  /** Like {@link #rejects()}, and reads no more than so many. */
  public List<Reject> firstRejects(int atMost) {
    if (atMost < 1) {
      throw new IllegalArgumentException("atMost must be at least 1, not " + atMost);
    }
    return RejectLog.first(store().view(name()), atMost);
  }

  /** Sends the stored rejects again. Those that still fail stay stored, and do not fail the run. */
  public SyncReport replayRejects() {
    store();
    return runs.maintain(Long.MAX_VALUE, Replay::run);
  }

  private StateStore store() {
    StateStore store = settings.store();
    if (store == null) {
      throw new IllegalStateException(
          settings.label() + " has no state store, so its rejects are only in its reports");
    }
    return store;
  }

  /**
   * Ends a run in progress at its next page, and waits for that. Its open units roll back. Capture
   * goes on in the source.
   */
  @Override
  public void close() {
    runs.close();
    Background started;
    synchronized (this) {
      started = background;
    }
    if (started != null) {
      started.join();
    }
    closed.countDown();
  }
}
