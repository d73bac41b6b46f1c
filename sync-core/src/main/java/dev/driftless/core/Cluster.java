package dev.driftless.core;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Other processes that run a pipeline's tasks, such as Spark's executors. A cluster only schedules:
 * a task may be run again after a crash, or twice at once, and does no harm then. Thread-safe.
 */
public interface Cluster {

  /** Work for any of the processes. It holds passwords, so its serialized form is a secret. */
  interface Task extends Serializable {
    /** Gives its result. If it throws, the cluster should run it again. An interrupt ends it. */
    byte[] run();
  }

  /** Tasks that have been submitted. For one thread; whoever submits them closes it. */
  interface Job extends AutoCloseable {
    /**
     * The next result, one for each task and in any order, or empty if none comes within this time.
     *
     * @throws SyncException if the cluster has given up on a task
     */
    Optional<byte[]> next(Duration wait) throws InterruptedException;

    /** Cancels the tasks that have not ended. It need not wait for them. */
    @Override
    void close();
  }

  /** The most tasks to submit at once. */
  int tasks();

  /** Whether each task may read a moment of its own, where a database cannot share one. */
  default boolean allowsSeparateSnapshots() {
    return false;
  }

  /** Starts tasks, under a title that holds no secret. */
  Job submit(String title, List<Task> tasks);
}
