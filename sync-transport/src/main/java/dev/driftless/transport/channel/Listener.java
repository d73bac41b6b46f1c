package dev.driftless.transport.channel;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.driftless.core.SyncException;
import dev.driftless.transport.internal.Threads;
import dev.driftless.transport.internal.Watch;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's HTTP server in front of a {@link ChannelServer}, at any path, with the time-outs that
 * it lacks. It takes 512 requests at once. Whoever starts it closes it.
 */
public final class Listener implements AutoCloseable {
  private static final int MAX_THREADS = 512;
  private static final int MAX_IN_HEADER = 1500;
  private static final int LEAST_THAT_FLOWS = 128 << 10;

  private final HttpServer http;
  private final ChannelServer server;
  private final ChannelOptions options;
  private final Threads threads = new Threads("driftless-listener");
  private final ExecutorService workers =
      new ThreadPoolExecutor(
          0, MAX_THREADS, 30, TimeUnit.SECONDS, new SynchronousQueue<>(), threads);
  private final ScheduledExecutorService watchdog =
      Executors.newSingleThreadScheduledExecutor(threads);

  /** The threads that wait for a client. An interrupt closes the connection that one blocks on. */
  private final Map<Thread, Watch> waiting = new ConcurrentHashMap<>();

  private Listener(HttpServer http, ChannelServer server, ChannelOptions options) {
    this.http = http;
    this.server = server;
    this.options = options;
  }

  /** Listens at an address, with TLS if the options have it. Port 0 is any free port. */
  public static Listener start(
      InetSocketAddress address, ChannelServer server, ChannelOptions options) {
    try {
      Listener listener = new Listener(bind(address, options.tls()), server, options);
      listener.start();
      return listener;
    } catch (IOException e) {
      throw new SyncException("Cannot listen on " + address + ": " + e.getMessage(), e);
    }
  }

  private static HttpServer bind(InetSocketAddress address, @Nullable SSLContext tls)
      throws IOException {
    if (tls == null) {
      return HttpServer.create(address, MAX_THREADS);
    }
    HttpsServer https = HttpsServer.create(address, MAX_THREADS);
    https.setHttpsConfigurator(new HttpsConfigurator(tls));
    return https;
  }

  private void start() {
    long every = Math.min(1000, options.timeout().toMillis() / 4 + 1);
    var unused =
        watchdog.scheduleWithFixedDelay(this::cutOffStalled, every, every, TimeUnit.MILLISECONDS);
    http.setExecutor(exchange -> workers.execute(() -> watched(exchange)));
    http.createContext("/", this::serve);
    http.start();
  }

  private void watched(Runnable exchange) {
    waiting.put(Thread.currentThread(), new Watch(options.timeout()));
    try {
      exchange.run();
    } finally {
      stopWatching();
    }
  }

  private void stopWatching() {
    waiting.remove(Thread.currentThread());
    // An interrupt that came too late must not reach the handler.
    boolean unused = Thread.interrupted();
  }

  private void cutOffStalled() {
    for (Thread thread : waiting.keySet()) {
      waiting.computeIfPresent(
          thread,
          (same, watch) -> {
            if (watch.isOverdue() || workers.isShutdown()) {
              thread.interrupt();
            }
            return watch;
          });
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Watch watch = requireNonNull(waiting.get(Thread.currentThread()));
      stopWatching();
      HttpAnswer answer =
          exchange.getRequestMethod().equals("POST")
              ? server.handle(new Watched(watch.reading(exchange.getRequestBody()), watch))
              : HttpAnswer.refusal(405);
      Watch replying = new Watch(options.timeout());
      waiting.put(Thread.currentThread(), replying);
      send(answer, exchange, replying);
    }
  }

  /**
   * The JDK's server writes headers and body apart and leaves Nagle's algorithm on, so a short body
   * would wait 40 ms for an acknowledgement. It goes in a header, or is pushed out by closing. On
   * loopback, as behind a local proxy, segments are so large that the end of any body can wait.
   */
  private static void send(HttpAnswer answer, HttpExchange exchange, Watch watch)
      throws IOException {
    answer.headers().forEach(exchange.getResponseHeaders()::set);
    byte[] body = answer.body();
    boolean allowed = exchange.getRequestHeaders().containsKey(Post.REPLY_HEADER);
    if (body.length <= (allowed ? MAX_IN_HEADER : 0)) {
      if (body.length > 0) {
        exchange
            .getResponseHeaders()
            .set(Post.REPLY_HEADER, Base64.getEncoder().encodeToString(body));
      }
      exchange.sendResponseHeaders(answer.status(), -1);
      return;
    }
    if (body.length < LEAST_THAT_FLOWS
        || exchange.getRemoteAddress().getAddress().isLoopbackAddress()) {
      exchange.getResponseHeaders().set("Connection", "close");
    }
    exchange.sendResponseHeaders(answer.status(), body.length);
    watch.write(body, exchange.getResponseBody());
  }

  /** A request's body, whose reader can be cut off only while it reads. */
  private final class Watched extends FilterInputStream {
    private final Watch watch;

    Watched(InputStream in, Watch watch) {
      super(in);
      this.watch = watch;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
      waiting.put(Thread.currentThread(), watch);
      try {
        return super.read(into, at, length);
      } finally {
        stopWatching();
      }
    }
  }

  public InetSocketAddress address() {
    return http.getAddress();
  }

  /** Where a client on this machine reaches it. */
  public URI uri() {
    InetAddress bound = address().getAddress();
    String host =
        (bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound).getHostAddress();
    return URI.create(
        (options.tls() == null ? "http://" : "https://")
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + address().getPort()
            + "/");
  }

  /**
   * Closes all connections, and waits for the handlers that are at work. They are not interrupted,
   * since that can damage an embedded database.
   */
  @Override
  public void close() {
    workers.shutdown();
    // First, as closing a TLS connection waits for a thread that is stalled in writing to it.
    cutOffStalled();
    http.stop(0);
    watchdog.shutdownNow();
    threads.join();
  }
}
