package dev.driftless.benchmarks.capture;

import dev.driftless.benchmarks.child.Backlog;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.core.Pipeline;
import java.util.List;

/** Every run starts from new databases. Draining afterwards shows that all was captured. */
record WritesCourse(Pairs pairs, Backlog backlog) implements Workload.Course {
  @Override
  public Route reset(Contestant contestant) {
    pairs.close();
    return pairs.open(contestant, route -> {});
  }

  @Override
  public List<String> faults(Contestant contestant, Measurement measurement) {
    Route route = pairs.of(contestant);
    if (contestant instanceof Writes writes && writes.captured()) {
      QueueFollower.with(route, Pipeline::runOnce);
      return pairs.differences(contestant);
    }
    long rows = route.source().count("orders");
    return rows == backlog.rowsAfter()
        ? List.of()
        : List.of("the source has " + rows + " rows, not " + backlog.rowsAfter());
  }

  @Override
  public void close() {
    pairs.close();
  }
}
