package dev.driftless.benchmarks.capture;

import dev.driftless.benchmarks.child.Backlog;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.harness.Workload;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Every run starts from new databases, with the backlog captured and undelivered. */
record DrainCourse(Pairs pairs, Backlog backlog) implements Workload.Course {
  @Override
  public Route reset(Contestant contestant) {
    pairs.close();
    return pairs.open(
        contestant, ((Follower) contestant).writesBacklog() ? route -> {} : this::writeBacklog);
  }

  private void writeBacklog(Route route) {
    try (Connection source = route.source().connect()) {
      backlog.write(source);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot write the backlog in " + route.source(), e);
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
