package dev.driftless.replication;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import dev.driftless.transport.channel.HttpAnswer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A node under test, with its database and a web server whose address outlasts restarts. */
final class Member implements AutoCloseable {
  static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** What lies between a child and this node. It gives null to break the connection. */
  interface Network {
    HttpAnswer carry(byte[] request) throws Exception;
  }

  final String name;
  final String key = Node.newKey();
  final TestDatabase sql;
  final AtomicInteger requests = new AtomicInteger();
  volatile Network network = this::deliver;
  volatile Node node;
  Function<Database, NodeBuilder> builder;
  private Database db;
  private HttpServer server;
  private ExecutorService threads;

  Member(String name, Engine engine) {
    this.name = name;
    this.sql = engine.newDatabase();
  }

  synchronized String url() {
    if (server == null) {
      try {
        server = HttpServer.create(LOOPBACK, 500);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      threads = Executors.newCachedThreadPool();
      server.setExecutor(threads);
      server.createContext("/", this::serve);
      server.start();
    }
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  private void serve(HttpExchange exchange) {
    try (exchange) {
      requests.incrementAndGet();
      HttpAnswer answer = network.carry(exchange.getRequestBody().readAllBytes());
      if (answer != null) {
        exchange.sendResponseHeaders(
            answer.status(), answer.body().length == 0 ? -1 : answer.body().length);
        exchange.getResponseBody().write(answer.body());
      }
    } catch (Exception theChildSeesABrokenConnection) {
      // That is all it would see.
    }
  }

  HttpAnswer deliver(byte[] request) throws IOException {
    Node running = node;
    return running == null ? null : running.handle(new ByteArrayInputStream(request));
  }

  /** Runs something once, between the next request and the one after it. */
  void afterNextRequest(Runnable work) {
    int next = requests.get() + 1;
    network =
        request -> {
          if (requests.get() == next + 1) {
            work.run();
          }
          return deliver(request);
        };
  }

  Database database() {
    if (db == null) {
      db =
          Database.connect(
              sql.url() + (sql.engine() == Engine.SQLITE ? "?foreign_keys=on" : ""),
              sql.user(),
              sql.password());
    }
    return db;
  }

  void open() {
    node = builder.apply(database()).build();
  }

  void stop() {
    Node running = node;
    node = null;
    if (running != null) {
      running.close();
    }
    if (db != null) {
      db.close();
      db = null;
    }
  }

  void restart() {
    stop();
    open();
  }

  void sync() {
    node.sync();
  }

  /** Runs statements, later than any before by every clock. */
  void run(String... statements) {
    try {
      Thread.sleep(5);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    sql.execute(statements);
  }

  /** Each row's values with spaces between them, sorted. */
  List<String> rows(String table) {
    return query("SELECT * FROM " + table);
  }

  List<String> query(String query) {
    return sql.query(query).stream().map(row -> String.join(" ", row)).sorted().toList();
  }

  /** Copies the database's file, and returns what puts the copy back. */
  Runnable backUp() {
    Path file = Path.of(sql.name() + (sql.engine() == Engine.H2 ? ".mv.db" : ""));
    Path copy = file.resolveSibling("backup");
    copy(file, copy);
    return () -> copy(copy, file);
  }

  private void copy(Path from, Path to) {
    stop();
    try {
      Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    open();
  }

  @Override
  public void close() {
    stop();
    if (server != null) {
      server.stop(0);
      threads.shutdownNow();
    }
    sql.close();
  }

  @Override
  public String toString() {
    return name + " on " + sql.engine();
  }
}
