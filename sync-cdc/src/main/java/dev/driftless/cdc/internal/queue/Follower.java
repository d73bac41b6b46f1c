package dev.driftless.cdc.internal.queue;

import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.Run;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.internal.Connections;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** One run of a trigger queue: installs, loads what needs loading, and drains. */
public final class Follower {
  /** How often a run that follows its source looks for changes of the schema and the triggers. */
  private static final Duration BETWEEN_WATCHES = Duration.ofSeconds(5);

  private final Run run;
  private final Installation installation;
  private final Connections database;
  private final Duration busyPoll;
  private final Duration idlePoll;

  public Follower(Run run, Installation installation, Duration busyPoll, Duration idlePoll) {
    this.run = run;
    this.installation = installation;
    this.database = installation.database();
    this.busyPoll = busyPoll;
    this.idlePoll = idlePoll;
  }

  /**
   * A replica or a copy of the source has the register. Any other database would be reconciled,
   * which deletes the rows that the first has delivered.
   */
  public static void refuseAnotherSource(Run run, Installation installation) {
    Delivered last = run.checkpoint(Ledger.STREAM).map(Delivered::of).orElse(null);
    if (last != null && !installation.isOwnedBy(last.owner())) {
      throw new SyncException(
          "Its state was made from another source, whose rows this one would replace. Give each source a pipeline with a name of its own. If this source is to take the other's place, call disable() and then enable()");
    }
  }

  public void run() {
    AtomicBoolean schemaChanged = new AtomicBoolean();
    do {
      List<QueueTable> queues = installation.queues();
      // The destination refuses what it cannot take before anything is put into the source.
      run.announce(queues.stream().map(queue -> queue.source().schema()).toList());
      installation.leaveEarlierHome(Ledger.stored(run).keySet());
      Installation.Installed installed = installation.install(queues, run::notice);
      String watch = installation.capture().watch(database.dialect(), installed.parts(), queues);
      List<Followed> tables = Followed.of(run, installation, queues, installed);
      Ledger ledger = new Ledger(run, installation, tables);
      Drain drain = new Drain(run, installation, tables, ledger);
      new FirstLoad(run, installation, tables, ledger, drain).run();
      schemaChanged.set(false);
      drain.deliver(
          sink ->
              schemaChanged.set(follow(drain, sink, watch, () -> isCurrent(tables, installed))));
    } while (schemaChanged.get());
  }

  /** Whether the tables and triggers are still as they were found. */
  private boolean isCurrent(List<Followed> tables, Installation.Installed installed) {
    List<QueueTable> now = installation.queues();
    return installation.install(now, run::notice).stamps().equals(installed.stamps())
        && tables.stream()
            .allMatch(
                table ->
                    now.stream().anyMatch(queue -> queue.source().schema().equals(table.schema())))
        && installation
            .pieces(tables.stream().map(Followed::queue).toList())
            .equals(
                tables.stream()
                    .collect(Collectors.toMap(table -> table.queue().name(), Followed::pieces)));
  }

  /** Drains until the run is to end, or until the schema has changed, when it returns true. */
  private boolean follow(Drain drain, ChangeSink sink, String watch, BooleanSupplier isCurrent) {
    long lastWork = System.nanoTime();
    long lastLook = lastWork;
    drain.unit(sink, true);
    if (!run.pause(Duration.ZERO)) {
      return false;
    }
    List<String> catalog = database.ask(tx -> tx.strings(watch));
    // What has changed since the plan was made is part of that first look, so it is checked apart.
    if (!isCurrent.getAsBoolean()) {
      return true;
    }
    long lastWatch = System.nanoTime();
    while (true) {
      long idle = (System.nanoTime() - lastWork) / 2;
      long gap = Math.max(busyPoll.toNanos(), Math.min(idle, idlePoll.toNanos()));
      if (!run.pause(Duration.ofNanos(Math.max(0, lastLook + gap - System.nanoTime())))) {
        return false;
      }
      lastLook = System.nanoTime();
      boolean thorough = lastLook - lastWatch > BETWEEN_WATCHES.toNanos();
      if (thorough) {
        lastWatch = lastLook;
        if (!catalog.equals(database.ask(tx -> tx.strings(watch)))) {
          return true;
        }
        drain.tidy();
      }
      if (drain.hasWork(thorough)) {
        drain.unit(sink, thorough);
        lastWork = System.nanoTime();
      }
    }
  }
}
