package dev.driftless.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A relay on loopback to a test database's server, which counts bytes and lets only so many pass in
 * a second. It can also delay them. Thread-safe; whoever makes one closes it.
 */
public final class SlowLink implements AutoCloseable {
  private final TestDatabase database;
  private final double nanosPerByte;
  private final long delayNanos;
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong freeAt = new AtomicLong(System.nanoTime());

  public SlowLink(TestDatabase database, int bytesPerSecond) throws IOException {
    this(database, bytesPerSecond, Duration.ZERO);
  }

  /** The same, with so much added to each round trip. */
  public SlowLink(TestDatabase database, int bytesPerSecond, Duration latency) throws IOException {
    this.delayNanos = latency.toNanos() / 2;
    this.database = database;
    this.nanosPerByte = 1e9 / bytesPerSecond;
    start(this::accept);
  }

  /** The database by way of this link. */
  public TestDatabase database() {
    return database.at(
        new java.net.InetSocketAddress(
            listener.getInetAddress().getHostAddress(), listener.getLocalPort()));
  }

  /** How many have passed, both ways together. */
  public long bytes() {
    return bytes.get();
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void start(Work work) {
    daemon(() -> quietly(work)).start();
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "slow-link");
    thread.setDaemon(true);
    return thread;
  }

  private static void quietly(Work work) {
    try {
      work.run();
    } catch (IOException closed) {
      // Either end has hung up, which the other learns as its socket closes.
    }
  }

  private void accept() throws IOException {
    while (true) {
      Socket near = listener.accept();
      sockets.add(near);
      Socket far = new Socket(database.host(), database.port());
      sockets.add(far);
      start(() -> relay(near, far));
      start(() -> relay(far, near));
    }
  }

  private void relay(Socket from, Socket to) throws IOException {
    ExecutorService wire = Executors.newSingleThreadExecutor(SlowLink::daemon);
    try {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[32 << 10];
      for (int count = from.getInputStream().read(buffer);
          count > 0;
          count = from.getInputStream().read(buffer)) {
        bytes.addAndGet(count);
        long nanos = (long) (count * nanosPerByte);
        long now = System.nanoTime();
        long due = freeAt.updateAndGet(free -> (free - now > 0 ? free : now) + nanos);
        sleepUntil(due);
        byte[] sent = Arrays.copyOf(buffer, count);
        wire.execute(
            () ->
                quietly(
                    () -> {
                      sleepUntil(due + delayNanos);
                      to.getOutputStream().write(sent);
                    }));
      }
    } finally {
      wire.execute(() -> quietly(to::close));
      wire.shutdown();
    }
  }

  private static void sleepUntil(long due) {
    while (due - System.nanoTime() > 0) {
      LockSupport.parkNanos(due - System.nanoTime());
    }
  }

  @Override
  public void close() {
    try (listener) {
      for (Socket socket : sockets) {
        socket.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
