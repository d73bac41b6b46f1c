package dev.driftless.core.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Cluster;
import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a {@link Cluster}. A failure of the work comes back as a result, so that the engine
 * decides what is tried again, as it does on one machine. The cluster repeats only what it has
 * lost.
 */
public final class Tasks {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);
  private static final int MOST_CAUSES = 10;

  /** Ends a copy of a task without a result, since another copy has taken over its work. */
  public static final class Superseded extends RuntimeException {
    public Superseded() {
      super("Another copy of this task has taken over, or its run has ended");
    }
  }

  private record Reply(@Nullable Serializable result, @Nullable SyncException failure)
      implements Serializable {
    Serializable resultOrFailure() {
      if (failure != null) {
        throw failure;
      }
      return requireNonNull(result);
    }
  }

  private record Task(Portable<? extends Serializable> work) implements Cluster.Task {
    @Override
    public byte[] run() {
      try (Site site = new Site()) {
        return serialize(new Reply(work.open(site), null));
      } catch (RuntimeException e) {
        return serialize(new Reply(null, forTheRun(e)));
      }
    }

    @Override
    public String toString() {
      return "A task of Driftless";
    }
  }

  private Tasks() {}

  /** Deals items out in turn, to no more hands than there are items. */
  public static <T> List<List<T>> deal(List<T> items, int hands) {
    List<List<T>> dealt = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      if (i < hands) {
        dealt.add(new ArrayList<>());
      }
      dealt.get(i % hands).add(items.get(i));
    }
    return dealt;
  }

  /**
   * Hands on each result as it comes. At the first failure it cancels the rest, and throws.
   *
   * @param meanwhile is called several times a second, and may throw
   */
  public static <R extends Serializable> void run(
      Cluster cluster,
      String title,
      List<? extends Portable<R>> work,
      Class<R> type,
      Consumer<R> results,
      Runnable meanwhile) {
    try (Cluster.Job job =
        cluster.submit(title, work.stream().<Cluster.Task>map(Task::new).toList())) {
      for (int left = work.size(); left > 0; ) {
        meanwhile.run();
        Optional<byte[]> reply = job.next(BETWEEN_LOOKS);
        if (reply.isPresent()) {
          results.accept(type.cast(deserialize(reply.get()).resultOrFailure()));
          left--;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SyncException("It was interrupted", e);
    }
  }

  /** A copy of a task's failure that can travel. One that is the cluster's affair is thrown. */
  public static SyncException forTheRun(RuntimeException failure) {
    if (failure instanceof Superseded || Thread.currentThread().isInterrupted()) {
      throw failure;
    }
    return copy(failure, MOST_CAUSES);
  }

  private static SyncException copy(Throwable e, int causes) {
    Throwable cause = e.getCause() == null || causes == 0 ? null : copy(e.getCause(), causes - 1);
    boolean ours = e instanceof SyncException || e instanceof IllegalArgumentException;
    String message = ours ? String.valueOf(e.getMessage()) : e.toString();
    SyncException copy =
        e instanceof PassingFault
            ? new PassingFault(message, cause)
            : new SyncException(message, cause);
    copy.setStackTrace(e.getStackTrace());
    return copy;
  }

  /**
   * A value as Java serializes it.
   *
   * @throws UncheckedIOException if a part of it cannot be serialized
   */
  public static byte[] serialize(Serializable value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static Reply deserialize(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (Reply) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new SyncException("A task's result cannot be read. Does it run the same release?", e);
    }
  }
}
