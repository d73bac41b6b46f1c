package dev.driftless.benchmarks.capture;

import static dev.driftless.benchmarks.harness.Limit.Side.AT_LEAST;
import static dev.driftless.benchmarks.harness.Limit.Side.AT_MOST;

import dev.driftless.benchmarks.child.Backlog;
import dev.driftless.benchmarks.child.Figure;
import dev.driftless.benchmarks.child.Task;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Goal;
import dev.driftless.benchmarks.harness.Limit;
import dev.driftless.benchmarks.harness.Race;
import dev.driftless.benchmarks.harness.Servers;
import dev.driftless.benchmarks.harness.Study;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.benchmarks.orders.Sources;
import java.util.List;
import java.util.Locale;

/** P5 to P7 and P11: who runs each of them, and the goals. */
public final class Captures {
  static final int MOST_ROWS = 200_000;

  private final Servers servers;
  private final Sources sources;
  private final int rows;
  private final Backlog backlog;

  private Captures(Servers servers, Sources sources, int rows) {
    this.servers = servers;
    this.sources = sources;
    this.rows = rows;
    this.backlog = new Backlog(rows);
  }

  public static List<Workload> all(Servers servers, Sources sources, int rows) {
    Captures captures = new Captures(servers, sources, Math.min(rows, MOST_ROWS));
    return List.of(
        captures.drain(), captures.cost(), captures.latency(), captures.idle(), captures.nodes());
  }

  private Workload drain() {
    Contestant driftless = new QueueFollower("driftless", Task.DRAIN, rows, false);
    Contestant subscription = new Subscription("native", rows);
    Contestant debezium = new Debezium("debezium-tuned", Task.DRAIN, rows, true);
    return new Race(
        "P5",
        String.format(Locale.ROOT, "Drain %,d changes", backlog.changes()),
        () -> new DrainCourse(pairs(), backlog),
        List.of(driftless, subscription, debezium),
        List.of(
            new Goal(Goal.Kind.SPEED_AT_LEAST, 4, driftless, List.of(debezium)),
            new Goal(Goal.Kind.TIME_AT_MOST, 1.5, driftless, List.of(subscription))));
  }

  private Workload nodes() {
    Contestant pull = new NodePair("driftless-pull", false, rows);
    Contestant push = new NodePair("driftless-push", true, rows);
    Contestant starting = new NodePair("driftless-pull-with-start", false, 0);
    Contestant peer = new SymmetricDs(backlog.lastKey());
    return new Race(
        "P11",
        String.format(
            Locale.ROOT, "Replicate %,d changes between two nodes over HTTP", backlog.changes()),
        () -> new DrainCourse(pairs(), backlog),
        List.of(pull, push, starting, peer),
        List.of(
            new Goal(Goal.Kind.SPEED_AT_LEAST, 10, pull, List.of(peer)),
            new Goal(Goal.Kind.SPEED_AT_LEAST, 10, push, List.of(peer))));
  }

  private Workload cost() {
    Contestant driftless = new Writes("driftless", rows, true);
    Contestant bare = new Writes("no-capture", rows, false);
    return new Study(
        "P6",
        String.format(
            Locale.ROOT, "What capturing %,d changes costs the application", backlog.changes()),
        () -> new WritesCourse(pairs(), backlog),
        List.of(driftless, bare),
        List.of(Figure.BACKLOG_SECONDS, Figure.UPDATE_RATE),
        List.of(
            new Limit(Figure.BACKLOG_SECONDS, AT_MOST, 1.5, driftless, bare),
            new Limit(Figure.UPDATE_RATE, AT_LEAST, 0.75, driftless, bare)));
  }

  private Workload latency() {
    Contestant driftless = new QueueFollower("driftless", Task.LATENCY, rows, false);
    Contestant tuned = new QueueFollower("driftless-tuned", Task.LATENCY, rows, true);
    Contestant debezium = new Debezium("debezium", Task.LATENCY, rows, false);
    Contestant rival = new Debezium("debezium-tuned", Task.LATENCY, rows, true);
    return new Study(
        "P7",
        String.format(Locale.ROOT, "Commit to visible, at 200 changes a second in %,d rows", rows),
        () -> new LiveCourse(pairs(), false),
        List.of(driftless, tuned, debezium, rival),
        List.of(Figure.P50, Figure.P99),
        List.of(
            new Limit(Figure.P50, AT_MOST, 40, driftless, null),
            new Limit(Figure.P99, AT_MOST, 100, driftless, null),
            new Limit(Figure.P50, AT_MOST, 1, tuned, rival),
            new Limit(Figure.P99, AT_MOST, 1, tuned, rival)));
  }

  private Workload idle() {
    Contestant driftless = new QueueFollower("driftless-idle", Task.IDLE, rows, false);
    return new Study(
        "P7",
        "An idle pipeline's queries on source and target",
        () -> new LiveCourse(pairs(), true),
        List.of(driftless),
        List.of(Figure.IDLE_QUERIES, Figure.IDLE_STATEMENTS),
        List.of(new Limit(Figure.IDLE_QUERIES, AT_MOST, 2, driftless, null)));
  }

  private Pairs pairs() {
    return new Pairs(servers, sources.file(rows));
  }
}
