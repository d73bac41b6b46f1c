package dev.driftless.benchmarks.load;

import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.benchmarks.orders.Checksum;
import dev.driftless.benchmarks.orders.Flaw;
import dev.driftless.benchmarks.orders.OrdersTable;
import dev.driftless.benchmarks.orders.Source;
import dev.driftless.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A load's target and the source that each contestant reads. Only {@code orders} is reset: state
 * tables stay between runs, as they do in a deployed target.
 */
record LoadCourse(Function<Contestant, Source> sources, TestDatabase target, Flaw refused)
    implements Workload.Course {

  @Override
  public Route reset(Contestant contestant) {
    OrdersTable.recreate(target, refused);
    return new Route(sources.apply(contestant).database(), target);
  }

  @Override
  public List<String> faults(Contestant contestant, Measurement measurement) {
    Source source = sources.apply(contestant);
    List<String> faults = new ArrayList<>();
    Checksum arrived = Checksum.of(target);
    if (!arrived.equals(source.goodRows())) {
      faults.add("the target has " + arrived + ", not " + source.goodRows());
    }
    if (measurement.rejected() != source.badRows()) {
      faults.add(measurement.rejected() + " rows were rejected, not " + source.badRows());
    }
    return faults;
  }

  @Override
  public void close() {
    target.close();
  }
}
