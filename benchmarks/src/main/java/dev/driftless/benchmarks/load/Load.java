package dev.driftless.benchmarks.load;

import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Goal;
import dev.driftless.benchmarks.harness.Workload;
import java.util.List;
import java.util.function.Supplier;

/** A workload that copies {@code orders} into an empty table with its key in place. */
record Load(
    String id,
    String title,
    Supplier<LoadCourse> course,
    List<Contestant> contestants,
    List<Goal> goals)
    implements Workload {

  @Override
  public Course open() {
    return course.get();
  }
}
