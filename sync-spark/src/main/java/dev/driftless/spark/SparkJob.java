package dev.driftless.spark;

import dev.driftless.core.Cluster;
import dev.driftless.core.SyncException;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;
import scala.util.Try;

/** One Spark job, with a partition for each task. */
final class SparkJob implements Cluster.Job {

  /**
   * The tasks travel in the closure and their results as bytes, so {@code spark.serializer} needs
   * to know none of their classes. Spark shows neither in its logs, its UI or its event log.
   */
  private static final class Closure extends AbstractFunction1<Iterator<Object>, byte[]>
      implements Serializable {
    private final List<Cluster.Task> tasks;

    Closure(List<Cluster.Task> tasks) {
      this.tasks = List.copyOf(tasks);
    }

    @Override
    public byte[] apply(Iterator<Object> unused) {
      return tasks.get(TaskContext.getPartitionId()).run();
    }
  }

  private final BlockingQueue<byte[]> results = new LinkedBlockingQueue<>();
  private final SimpleFutureAction<BoxedUnit> job;

  SparkJob(SparkContext context, String title, List<Cluster.Task> tasks) {
    // A job takes its settings from the caller's thread, which is to get its own back.
    Map<String, String> settings =
        Map.of("spark.job.description", title, "spark.job.interruptOnCancel", "true");
    Map<String, @Nullable String> before = new HashMap<>();
    settings.keySet().forEach(name -> before.put(name, context.getLocalProperty(name)));
    settings.forEach(context::setLocalProperty);
    try {
      List<Object> partitions = IntStream.range(0, tasks.size()).<Object>mapToObj(i -> i).toList();
      job =
          context.submitJob(
              context.range(0, tasks.size(), 1, tasks.size()),
              new Closure(tasks),
              CollectionConverters.asScala(partitions).toList(),
              (partition, result) -> {
                results.add(result);
                return BoxedUnit.UNIT;
              },
              () -> BoxedUnit.UNIT);
    } finally {
      before.forEach(context::setLocalProperty);
    }
  }

  @Override
  public Optional<byte[]> next(Duration wait) throws InterruptedException {
    byte[] result = results.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
    Option<Try<BoxedUnit>> end = job.value();
    if (result == null && end.isDefined() && end.get().isFailure()) {
      Throwable failure = end.get().failed().get();
      String reason = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
      throw new SyncException("Spark gave up: " + reason, failure);
    }
    return Optional.ofNullable(result);
  }

  @Override
  public void close() {
    if (!job.isCompleted()) {
      job.cancel();
    }
  }
}
