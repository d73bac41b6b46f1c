package dev.driftless.benchmarks.harness;

import java.util.List;
import java.util.function.Supplier;

/** A workload that is judged by the time that its contestants take. */
public record Race(
    String id,
    String title,
    Supplier<Workload.Course> course,
    List<Contestant> contestants,
    List<Goal> goals)
    implements Workload {

  @Override
  public Course open() {
    return course.get();
  }
}
