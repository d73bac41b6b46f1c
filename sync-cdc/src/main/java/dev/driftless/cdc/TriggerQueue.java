package dev.driftless.cdc;

import dev.driftless.cdc.internal.queue.Follower;
import dev.driftless.cdc.internal.queue.Installation;
import dev.driftless.core.Backlog;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.ConnectionUse;
import dev.driftless.core.Contents;
import dev.driftless.core.Run;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.read.TableContents;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A detector that follows inserts, updates and deletes through triggers.
 *
 * <p>Its first run installs the triggers and then loads the rows. From then on the triggers queue
 * keys, and each unit is all entries that one snapshot sees, with their rows as that snapshot has
 * them. An entry goes only once it is delivered. Changes that no trigger saw are noticed, and the
 * table is reconciled. Each pipeline has its own triggers and queues, named after it. Immutable and
 * thread-safe.
 */
public final class TriggerQueue implements ChangeDetector {
  private final List<Source> sources;
  private final Duration busyPoll;
  private final Duration idlePoll;

  private TriggerQueue(List<Source> sources, Duration busyPoll, Duration idlePoll) {
    this.sources = sources;
    this.busyPoll = busyPoll;
    this.idlePoll = idlePoll;
  }

  public static TriggerQueue of(Table... tables) {
    return of(List.of(tables));
  }

  /** Follows tables of one database. Each needs a primary key, or a unique one that is named. */
  public static TriggerQueue of(List<Table> tables) {
    List<Source> sources = tables.stream().map(Table::source).toList();
    if (sources.stream().map(Source::database).distinct().count() != 1) {
      throw new IllegalArgumentException(
          "A trigger queue needs at least one table, and all from one Database");
    }
    return new TriggerQueue(sources, Duration.ofMillis(20), Duration.ofSeconds(1));
  }

  /**
   * How often to look while following: every 20 ms by default while changes keep coming, and ever
   * less often when they stop, down to once a second.
   */
  public TriggerQueue pollEvery(Duration whenBusy, Duration whenIdle) {
    if (whenBusy.toMillis() < 1 || whenIdle.compareTo(whenBusy) < 0) {
      throw new IllegalArgumentException(
          "pollEvery needs at least 1 ms when busy, and no less when idle, not "
              + whenBusy
              + " and "
              + whenIdle);
    }
    return new TriggerQueue(sources, whenBusy, whenIdle);
  }

  /** All that a pipeline of this name needs in the source, with grants for this database's user. */
  public SqlScript installSql(String pipeline) {
    Installation installation = new Installation(sources, pipeline);
    return script(installation, installation.installStatements());
  }

  /** Removes all that a pipeline of this name has, or would have, in the source. */
  public SqlScript uninstallSql(String pipeline) {
    Installation installation = new Installation(sources, pipeline);
    return script(installation, installation.uninstallStatements());
  }

  private static SqlScript script(Installation installation, List<String> statements) {
    return new SqlScript(statements, installation.capture().script(statements));
  }

  @Override
  public void open(Run run) {
    new Follower(run, new Installation(sources, run.pipeline()), busyPoll, idlePoll).run();
  }

  @Override
  public void moved(Run run) {
    Follower.refuseAnotherSource(run, new Installation(sources, run.pipeline()));
  }

  @Override
  public Optional<Contents> contents() {
    return Optional.of(new TableContents(sources));
  }

  @Override
  public String strategy() {
    return "a trigger queue";
  }

  @Override
  public Map<String, String> addresses() {
    return Source.addresses(sources);
  }

  @Override
  public List<String> tables() {
    return sources.stream().map(source -> source.name().name()).toList();
  }

  @Override
  public boolean captures() {
    return true;
  }

  @Override
  public void install(String pipeline) {
    Installation installation = new Installation(sources, pipeline);
    installation.install(installation.queues(), notice -> {});
  }

  @Override
  public void uninstall(String pipeline) {
    new Installation(sources, pipeline).uninstall();
  }

  @Override
  public Optional<Backlog> backlog(
      String pipeline, Function<String, Optional<Checkpoint>> checkpoints) {
    return new Installation(sources, pipeline).backlog();
  }

  @Override
  public ConnectionUse connectionUse() {
    return sources.get(0).database().use();
  }
}
