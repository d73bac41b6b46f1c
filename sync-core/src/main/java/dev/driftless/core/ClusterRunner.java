package dev.driftless.core;

import dev.driftless.core.internal.cluster.Lendable;
import dev.driftless.core.internal.cluster.LendableWriter;
import dev.driftless.core.internal.cluster.Tasks;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs splits as the tasks of a cluster, and merges what they do into the run's report. */
final class ClusterRunner implements SplitRunner {
  private final Attempt attempt;
  private final LoadPlan plan;
  private final Cluster cluster;
  private final int tasks;

  ClusterRunner(Attempt attempt, LoadPlan plan, Cluster cluster, int tasks) {
    this.attempt = attempt;
    this.plan = plan;
    this.cluster = cluster;
    this.tasks = tasks;
  }

  /** Refuses what could not reach a task. It touches no database. */
  static LendableWriter check(Settings settings) {
    if (!(settings.writer() instanceof LendableWriter writer)) {
      throw new IllegalArgumentException(
          settings.label()
              + " loads on a cluster, where only a JdbcWriter can be its destination. Remove on(...)");
    }
    writer.lend(Set.of());
    settings.rules().forEach(ClusterRunner::requireSerializable);
    return writer;
  }

  private static void requireSerializable(String table, TableRules rules) {
    try {
      Tasks.serialize(rules);
    } catch (UncheckedIOException e) {
      throw new IllegalArgumentException(
          ("A filter or mapping of %s cannot travel to a cluster. Cast it, as in (Predicate<Row> & Serializable)"
                  + " row -> ..., and let it capture only what is serializable: %s")
              .formatted(table, e.getCause()),
          e);
    }
  }

  @Override
  public void run(List<List<Split>> groups) {
    if (groups.isEmpty()) {
      return;
    }
    List<Lendable<TableLoad>> sources =
        plan.tables().stream().map(table -> lendable(table.source())).toList();
    Shipment shipment = shipment(sources);
    List<List<List<Split>>> shares = Tasks.deal(groups, tasks);
    Ledger ledger = new Ledger(attempt, shares.size());
    try {
      Tasks.run(
          cluster,
          attempt.label(),
          IntStream.range(0, shares.size())
              .mapToObj(task -> new LoadTask(shipment, ledger.key(task), shares.get(task)))
              .toList(),
          LoadTask.Result.class,
          result -> result.accept(attempt.tally()),
          () -> {
            attempt.abort().check();
            sources.forEach(Lendable::keepAlive);
            ledger.look();
          });
    } finally {
      ledger.close();
    }
  }

  private Shipment shipment(List<Lendable<TableLoad>> sources) {
    Settings settings = attempt.settings();
    Set<String> empty = new HashSet<>();
    List<Shipment.Source> lent = new ArrayList<>();
    for (LoadPlan.Table table : plan.tables()) {
      TableLoad source = table.source();
      lent.add(
          new Shipment.Source(
              source.schema(), source.definition(), sources.get(table.number()).lend()));
      if (table.placement().empty()) {
        empty.add(table.name());
      }
    }
    return new Shipment(
        settings.name(),
        lent,
        plan.mode(),
        check(settings).lend(empty),
        lendable(attempt.lease()).lend(),
        settings.rules(),
        settings.pageSize(),
        settings.retries(),
        settings.continueOnErrors(),
        attempt.tally().rejected());
  }

  @SuppressWarnings("unchecked") // Whatever is lendable lends its own kind.
  private static <T> Lendable<T> lendable(T held) {
    if (held instanceof Lendable<?> lendable) {
      return (Lendable<T>) lendable;
    }
    throw new IllegalArgumentException(
        "A " + held.getClass().getName() + " cannot travel to a cluster");
  }
}
