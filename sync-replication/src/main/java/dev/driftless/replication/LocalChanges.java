package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Follower;
import dev.driftless.cdc.internal.queue.Installation;
import dev.driftless.cdc.internal.queue.OwnWrites;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Run;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.internal.read.Source;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings the application's writes into the log, with a trigger queue whose destination is a {@link
 * LogWriter}. Thread-safe.
 */
final class LocalChanges implements AutoCloseable {
  /** How often the triggers and tables are checked though the queues are empty. */
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(5);

  private final Site site;
  private final Pipeline pipeline;

  // Guarded by the store's lock.
  private @Nullable Tables installedFor;
  private @Nullable OwnWrites queues;
  private long acknowledged = -1;
  private long ranAt;
  private volatile long lookedAt = System.nanoTime();

  LocalChanges(Site site) {
    this.site = site;
    this.pipeline =
        Pipeline.named(Store.PIPELINE).from(new Queue()).to(new LogWriter(site)).build();
  }

  private List<Source> sources(Tables tables, boolean all) {
    return tables.plan.tables().values().stream()
        .filter(table -> all ? !site.settings.blind() : site.follows(table.name()))
        .map(table -> tables.get(table.name()).relation().source())
        .toList();
  }

  /**
   * Logs all that was committed before the call. Callers that come together share one run.
   *
   * @param thorough whether to look for changes that the triggers miss, however recently that was
   *     done
   */
  void capture(boolean thorough) {
    long asked = System.nanoTime();
    site.store.lock.lock();
    try {
      if (thorough || lookedAt - asked <= 0 || installedFor == null) {
        long start = System.nanoTime();
        if (thorough
            || start - ranAt > BETWEEN_CHECKS.toNanos()
            || !site.tables().equals(installedFor)
            || hasEntries()) {
          run();
        }
        lookedAt = start;
      }
    } finally {
      site.store.lock.unlock();
    }
  }

  private boolean hasEntries() {
    OwnWrites known = queues;
    try {
      return known != null && !site.store.database.ask(known::waiting).isEmpty();
    } catch (SyncException aQueueIsGone) {
      return true;
    }
  }

  private void run() {
    site.reread();
    Tables before = installedFor;
    installedFor = null;
    ranAt = System.nanoTime();
    if (sources(site.tables(), false).isEmpty()) {
      queues = null;
      if (!site.tables().equals(before)) {
        uninstall();
      }
    } else {
      SyncReport report;
      try {
        report = pipeline.runOnce();
      } catch (SyncException e) {
        site.forgetTables();
        throw e;
      }
      if (report.outcome() != SyncReport.Outcome.COMPLETED) {
        throw Store.busy();
      }
      if (queues == null || !site.tables().equals(before)) {
        queues = new OwnWrites(installation());
      }
    }
    installedFor = site.tables();
  }

  private Installation installation() {
    return new Installation(sources(site.tables(), false), Store.PIPELINE, true);
  }

  /**
   * Runs a turn that writes to some replicated tables. It gets their queues, unless no table is
   * followed here.
   *
   * @param written tests a table's name at the root
   */
  void write(Predicate<String> written, BiConsumer<Turn, @Nullable OwnWrites> work) {
    site.store.lock.lock();
    try {
      OwnWrites known = queues;
      if (!site.tables().equals(installedFor)
          || (known != null
              && site.store.database.ask(
                  tx ->
                      known.mayHideTruncate(
                          tx, table -> written.test(site.tables().nameOf(table.name())))))
          || (known != null && site.store.head().captures != acknowledged)) {
        run();
      }
      site.store.change(
          turn -> {
            // Entries that are logged and not removed yet would pass for new ones.
            if (queues != null && turn.head.captures != acknowledged) {
              throw Store.busy();
            }
            work.accept(turn, queues);
          });
    } catch (Overlap e) {
      throw e;
    } catch (RuntimeException e) {
      site.forgetTables();
      throw e;
    } finally {
      site.store.lock.unlock();
    }
  }

  void tidy() {
    site.store.lock.lock();
    try {
      if (queues != null) {
        queues.tidy();
      }
    } finally {
      site.store.lock.unlock();
    }
  }

  void uninstall() {
    List<Source> all = sources(site.tables(), true);
    if (!all.isEmpty()) {
      new Installation(all, Store.PIPELINE).uninstall();
    }
  }

  @Override
  public void close() {
    pipeline.close();
  }

  /** The trigger queue of the tables that are written here. */
  private final class Queue implements ChangeDetector {
    @Override
    public void open(Run run) {
      new Follower(run, installation(), Duration.ZERO, Duration.ZERO).run();
      acknowledged = Head.read(run.state()).captures;
    }

    @Override
    public String strategy() {
      return "a replicating node";
    }

    @Override
    public boolean captures() {
      return true;
    }
  }
}
