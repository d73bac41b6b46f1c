package dev.driftless.spark;

import dev.driftless.core.Cluster;
import dev.driftless.core.internal.cluster.Tasks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs each task from its serialized form, in this process and in the way that a test says. */
record ScriptedCluster(int tasks, Script script) implements Cluster {

  /** Gives a task's result. It may run the task any number of times. */
  interface Script {
    byte[] run(Supplier<byte[]> task) throws Exception;
  }

  @Override
  public Job submit(String title, List<Task> work) {
    Deque<byte[]> left = new ArrayDeque<>(work.stream().map(Tasks::serialize).toList());
    return new Job() {
      @Override
      public Optional<byte[]> next(Duration wait) {
        byte[] task = left.remove();
        try {
          return Optional.of(script.run(() -> read(task).run()));
        } catch (RuntimeException e) {
          throw e;
        } catch (Exception e) {
          throw new IllegalStateException(e);
        }
      }

      @Override
      public void close() {}
    };
  }

  private static Task read(byte[] task) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(task))) {
      return (Task) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
