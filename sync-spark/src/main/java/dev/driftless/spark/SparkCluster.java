package dev.driftless.spark;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Cluster;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.SparkContext;

/**
 * Spark's executors, for {@code FullLoad.on} and {@code Synchronize.on}.
 *
 * <p>By default a job has one task for each of the executors' cores, up to 16, and all read one
 * snapshot. Immutable and thread-safe; it does not stop its context.
 */
public final class SparkCluster implements Cluster {
  /** Each task has connections of its own, and PostgreSQL allows 100 unless told otherwise. */
  private static final int MOST_TASKS_BY_DEFAULT = 16;

  private final SparkContext context;
  private final OptionalInt tasks;
  private final boolean separateSnapshots;

  private SparkCluster(SparkContext context, OptionalInt tasks, boolean separateSnapshots) {
    this.context = context;
    this.tasks = tasks;
    this.separateSnapshots = separateSnapshots;
  }

  /** Takes a session's {@code sparkContext()}, or a Java context's {@code sc()}. */
  public static SparkCluster of(SparkContext context) {
    return new SparkCluster(requireNonNull(context), OptionalInt.empty(), false);
  }

  /** The most tasks at once. Each opens about three connections to each database. */
  public SparkCluster tasks(int atOnce) {
    if (atOnce < 1) {
      throw new IllegalArgumentException("tasks must be at least 1, not " + atOnce);
    }
    return new SparkCluster(context, OptionalInt.of(atOnce), separateSnapshots);
  }

  /**
   * Lets each task read a moment of its own from a database that cannot share one, as only
   * PostgreSQL can. A row whose key changes meanwhile may then be missed, or be read twice.
   */
  public SparkCluster allowSeparateSnapshots() {
    return new SparkCluster(context, tasks, true);
  }

  @Override
  public int tasks() {
    return tasks.orElseGet(() -> Math.min(MOST_TASKS_BY_DEFAULT, context.defaultParallelism()));
  }

  @Override
  public boolean allowsSeparateSnapshots() {
    return separateSnapshots;
  }

  @Override
  public Job submit(String title, List<Task> work) {
    return new SparkJob(context, title, work);
  }
}
