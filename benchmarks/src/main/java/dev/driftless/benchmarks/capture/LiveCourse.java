package dev.driftless.benchmarks.capture;

import dev.driftless.benchmarks.child.Arrivals;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.testkit.TestDatabase;
import java.util.List;

/** For contestants that keep following. A run leaves its pair equal, so the next one reuses it. */
record LiveCourse(Pairs pairs, boolean countQueries) implements Workload.Course {
  @Override
  public Route reset(Contestant contestant) {
    return pairs.open(contestant, this::observe);
  }

  private void observe(Route route) {
    route.target().execute(Arrivals.TRIGGER);
    if (countQueries) {
      for (TestDatabase database : List.of(route.source(), route.target())) {
        database.executeAsAdmin(
            "ALTER DATABASE " + database.name() + " SET pg_stat_statements.track = top");
      }
      route
          .source()
          .executeAsAdmin(
              "CREATE EXTENSION pg_stat_statements",
              "GRANT pg_read_all_stats TO " + route.source().user());
    }
  }

  @Override
  public List<String> faults(Contestant contestant, Measurement measurement) {
    return pairs.differences(contestant);
  }

  @Override
  public void close() {
    pairs.close();
  }
}
