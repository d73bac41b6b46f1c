package dev.driftless.agent.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.core.SyncException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Serves the page and its {@code status.json}. No request changes anything. */
public final class Monitor implements AutoCloseable {
  private static final Map<String, String> FILES =
      Map.of("index.html", "text/html", "page.css", "text/css", "page.js", "text/javascript");

  /** Any other name that leads to loopback is a web site's, whose scripts may not read the page. */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)(localhost|[\\d.]+|\\[[\\da-f:]+])(:\\d+)?");

  private final HttpServer http;
  private final Board board;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();

  private Monitor(HttpServer http, Board board) {
    this.http = http;
    this.board = board;
  }

  public static Monitor start(InetSocketAddress address, Host host, List<HostedPipeline> shown) {
    Monitor monitor;
    try {
      monitor = new Monitor(HttpServer.create(address, 0), new Board(host, shown));
    } catch (IOException e) {
      throw new SyncException("The monitor cannot listen on " + address + ": " + e.getMessage(), e);
    }
    long step = Throughput.STEP.toMillis();
    var unused =
        monitor.clock.scheduleAtFixedRate(monitor.board::step, step, step, TimeUnit.MILLISECONDS);
    monitor.http.setExecutor(monitor.threads);
    monitor.http.createContext("/", monitor::serve);
    monitor.http.start();
    return monitor;
  }

  /** Where a browser on this machine finds it. */
  public String url() {
    InetAddress bound = http.getAddress().getAddress();
    String host = bound.isAnyLocalAddress() ? "localhost" : bound.getHostAddress();
    return "http://%s:%s/"
        .formatted(host.contains(":") ? "[" + host + "]" : host, http.getAddress().getPort());
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      String file = path.equals("/") ? "index.html" : path.substring(1);
      String type = FILES.get(file);
      if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
        exchange.getResponseHeaders().set("Allow", "GET, HEAD");
        refuse(exchange, 405, "The monitor only reads");
      } else if (http.getAddress().getAddress().isLoopbackAddress()
          && !LOCAL_HOST
              .matcher(String.valueOf(exchange.getRequestHeaders().getFirst("Host")))
              .matches()) {
        refuse(exchange, 403, "On loopback, the monitor answers only as localhost or an address");
      } else if (file.equals("status.json")) {
        send(exchange, 200, "application/json", board.read(threads).toString().getBytes(UTF_8));
      } else if (type != null) {
        try (InputStream in = requireNonNull(Monitor.class.getResourceAsStream(file))) {
          send(exchange, 200, type, in.readAllBytes());
        }
      } else {
        refuse(exchange, 404, "There is no such page");
      }
    }
  }

  private static void refuse(HttpExchange exchange, int status, String why) throws IOException {
    send(exchange, status, "text/plain", why.getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type + "; charset=utf-8");
    headers.set("Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'");
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cache-Control", "no-store");
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    http.stop(0);
    clock.shutdown();
    threads.shutdown();
  }
}
