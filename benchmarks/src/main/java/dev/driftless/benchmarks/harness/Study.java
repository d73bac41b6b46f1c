package dev.driftless.benchmarks.harness;

import dev.driftless.benchmarks.child.Figure;
import java.util.List;
import java.util.function.Supplier;

/** A workload that is judged by its contestants' own figures, and not by how long they run. */
public record Study(
    String id,
    String title,
    Supplier<Workload.Course> course,
    List<Contestant> contestants,
    List<Figure> figures,
    List<Limit> limits)
    implements Workload {
  @Override
  public List<Goal> goals() {
    return List.of();
  }

  @Override
  public Course open() {
    return course.get();
  }
}
