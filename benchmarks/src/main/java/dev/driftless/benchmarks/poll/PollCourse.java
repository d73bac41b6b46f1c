package dev.driftless.benchmarks.poll;

import dev.driftless.benchmarks.child.QuietPolls;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.benchmarks.orders.OrdersTable;
import dev.driftless.benchmarks.orders.Sources;
import dev.driftless.testkit.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One indexed table for each size, which the runs only read. */
final class PollCourse implements Workload.Course {
  private final Supplier<TestDatabase> databases;
  private final Sources sources;
  private final Map<Poller, TestDatabase> tables = new HashMap<>();

  PollCourse(Supplier<TestDatabase> databases, Sources sources) {
    this.databases = databases;
    this.sources = sources;
  }

  @Override
  public Route reset(Contestant contestant) {
    TestDatabase source = tables.computeIfAbsent((Poller) contestant, this::fill);
    return new Route(source, source);
  }

  private TestDatabase fill(Poller poller) {
    TestDatabase database = databases.get();
    OrdersTable.fill(database, sources.file(poller.rows()));
    database.execute("CREATE INDEX polled ON orders (" + QuietPolls.COLUMN + ")");
    return database;
  }

  /** No row is delivered. The contestant itself fails on a run with the wrong number of rows. */
  @Override
  public List<String> faults(Contestant contestant, Measurement measurement) {
    return List.of();
  }

  @Override
  public void close() {
    tables.values().forEach(TestDatabase::close);
  }
}
