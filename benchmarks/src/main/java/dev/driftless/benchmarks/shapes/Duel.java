package dev.driftless.benchmarks.shapes;

import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.harness.Result;
import dev.driftless.benchmarks.harness.Servers;
import dev.driftless.benchmarks.shapes.Job.Twist;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.SlowLink;
import dev.driftless.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** One job on one kind of database. Driftless and the loop each have a target, and take turns. */
final class Duel {
  private static final int HOT_WRITES = 5000;

  private final Job job;
  private final Shape shape;
  private final Twist twist;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /** Median seconds. */
  record Times(double driftless, double loop) {}

  private interface Work {
    void run() throws Exception;
  }

  private Duel(Job job) {
    this.job = job;
    this.shape = job.shape();
    this.twist = job.twist();
  }

  static Times fight(Job job, Servers servers, Engine engine, Path folder, int runs)
      throws Exception {
    Duel duel = new Duel(job);
    try {
      return duel.fight(servers, engine, folder, runs);
    } finally {
      for (AutoCloseable each : duel.opened) {
        each.close();
      }
    }
  }

  private <T extends AutoCloseable> T open(T resource) {
    opened.push(resource);
    return resource;
  }

  private Times fight(Servers servers, Engine engine, Path folder, int runs) throws Exception {
    TestDatabase source = open(servers.newDatabase(engine));
    TestDatabase ours = open(servers.newDatabase(engine));
    TestDatabase theirs = open(servers.newDatabase(engine));
    shape.create(source, "", job.way().readsOnlyChanges() ? List.of("rev") : List.of());
    shape.fill(source);
    empty(ours);
    empty(theirs);
    Way.Host host =
        open(new Way.Host(job.way(), connect(source), connect(ours), shape.names(), folder));
    Loop loop = open(new Loop(shape, reach(source), reach(theirs)));
    // Untimed: it connects, and fills the targets of a job that follows changes.
    host.run();
    loop.copy("1 = 1", false, twist.hasBadRows());
    List<Measurement> driftless = new ArrayList<>();
    List<Measurement> baseline = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      String changed = twist.changes() ? change(source, run) : "1 = 1";
      String wanted = job.way().readsOnlyChanges() ? changed : "1 = 1";
      long expected = shape.checksum(source, twist.hasBadRows() ? goodRows() : "1 = 1");
      driftless.add(time(ours, expected, host::run));
      baseline.add(
          time(theirs, expected, () -> loop.copy(wanted, twist.changes(), twist.hasBadRows())));
    }
    return new Times(median(driftless), median(baseline));
  }

  private static double median(List<Measurement> runs) {
    return new Result("", runs).median(Measurement::work);
  }

  private Database connect(TestDatabase database) throws IOException {
    return open(Database.connect(reach(database).url(), database.user(), database.password()));
  }

  private TestDatabase reach(TestDatabase database) throws IOException {
    return twist.isRemote()
        ? open(new SlowLink(database, Integer.MAX_VALUE, Duration.ofMillis(20))).database()
        : database;
  }

  private String goodRows() {
    return "n % " + twist.every + " <> 0";
  }

  private void empty(TestDatabase target) {
    shape.create(
        target,
        twist.hasBadRows() ? ", CHECK (" + goodRows() + ")" : "",
        twist == Twist.INDEXES ? List.of("c0", "c1", "c2", "c4") : List.of());
  }

  /** Changes rows, and returns the condition that they then meet. */
  private String change(TestDatabase source, int run) {
    long highest = (run + 1L) * Math.max(shape.rows(), HOT_WRITES);
    List<String> script = new ArrayList<>();
    if (twist == Twist.HOT_ROW) {
      script.add("UPDATE t0 SET rev = " + highest + " WHERE k0 = 1");
      script.addAll(
          Collections.nCopies(HOT_WRITES - 1, "UPDATE t0 SET rev = rev + 1 WHERE k0 = 1"));
    } else {
      shape
          .names()
          .forEach(
              table ->
                  script.add(
                      "UPDATE %s SET rev = n + %s, c0 = c0 + 1 WHERE n %% %s = 0"
                          .formatted(table, highest, twist.every)));
    }
    source.execute(script.toArray(String[]::new));
    return "rev > " + highest;
  }

  private Measurement time(TestDatabase target, long expected, Work work) throws Exception {
    if (twist.changes()) {
      shape.analyze(target);
    } else {
      empty(target);
    }
    long start = System.nanoTime();
    work.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (shape.checksum(target, "1 = 1") != expected) {
      throw new IllegalStateException(job.title() + " has left wrong rows in " + target);
    }
    return new Measurement(seconds, seconds, 0, 0);
  }
}
