package dev.driftless.transport.json;

import dev.driftless.transport.internal.Threads;
import java.net.http.HttpClient;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A client of the JDK that lives only while someone holds it. Thread-safe.
 *
 * <p>Java 17 has no method to close one, but it closes its connections and ends when its one thread
 * is interrupted. That thread joins the group of the thread that builds the client.
 */
final class OwnClient {
  private static final ThreadGroup GROUP = new ThreadGroup("driftless-json");

  private final Set<Thread> threads = new HashSet<>();
  private @Nullable HttpClient client;
  private int holders;

  synchronized void hold() {
    holders++;
  }

  /** For a holder. */
  synchronized HttpClient get() {
    if (client == null) {
      synchronized (OwnClient.class) {
        Set<Thread> others = inGroup();
        client =
            CompletableFuture.supplyAsync(
                    () ->
                        HttpClient.newBuilder()
                            .version(HttpClient.Version.HTTP_1_1)
                            .executor(Runnable::run)
                            .build(),
                    work -> new Thread(GROUP, work, GROUP.getName()).start())
                .join();
        threads.addAll(inGroup());
        threads.removeAll(others);
      }
    }
    return client;
  }

  private static Set<Thread> inGroup() {
    Thread[] found = new Thread[GROUP.activeCount() + 8];
    Set<Thread> ours = new HashSet<>(Arrays.asList(found).subList(0, GROUP.enumerate(found)));
    // Whatever else the JDK starts on its first use is not this client's.
    ours.removeIf(thread -> !thread.getName().matches("HttpClient-.*|" + GROUP.getName()));
    return ours;
  }

  synchronized void release() {
    if (--holders == 0) {
      closeIfPossible();
      client = null;
      threads.forEach(Thread::interrupt);
      Threads.join(threads);
      threads.clear();
    }
  }

  private void closeIfPossible() {
    try (AutoCloseable fromJava21 = client instanceof AutoCloseable closeable ? closeable : null) {
      // Closing is all that it is for.
    } catch (Exception e) {
      throw new IllegalStateException("HttpClient.close() declares no exception", e);
    }
  }
}
