package dev.driftless.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.driftless.agent.config.Secrets;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import dev.driftless.transport.channel.Key;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Two databases, a file that names them {@code erp} and {@code dwh}, and commands in this JVM. */
abstract class AgentFixture {
  static final String SALES =
      """
      pipelines:
        sales:
          from: erp
          to: {database: dwh, createMissingTables: true}
          tables: [orders]
      """;

  static final String ORDERS = "CREATE TABLE orders (id INT PRIMARY KEY, item VARCHAR(40))";
  static final String PICKY_ORDERS =
      "CREATE TABLE orders (id INT PRIMARY KEY, item VARCHAR(40) CHECK (item <> 'screw'))";

  @TempDir Path folder;
  @TempDir Path elsewhere;
  TestDatabase erp;
  TestDatabase dwh;
  final Map<String, String> environment = new HashMap<>(Map.of("KEY", Key.generate()));
  private final List<Started> started = new ArrayList<>();

  record Result(int exit, String out, String err) {
    Result exits(int expected) {
      assertThat(exit).as(out + err).isEqualTo(expected);
      return this;
    }

    JsonNode json() {
      return JsonMapper.shared().readTree(out);
    }

    JsonNode pipeline() {
      return json().get("pipelines").get(0);
    }
  }

  /** A command on a thread of its own. */
  record Started(CompletableFuture<Runnable> onStop, CompletableFuture<Result> result) {
    Result stop() {
      onStop.thenAccept(Runnable::run).orTimeout(1, TimeUnit.MINUTES).join();
      return result.orTimeout(1, TimeUnit.MINUTES).join();
    }
  }

  Engine engine() {
    return Engine.SQLITE;
  }

  @BeforeEach
  void createDatabases() {
    erp = engine().newDatabase();
    dwh = engine().newDatabase();
    erp.execute(ORDERS, "INSERT INTO orders VALUES (1, 'nail'), (2, 'screw')");
  }

  @AfterEach
  void dropDatabases() {
    started.forEach(Started::stop);
    erp.close();
    dwh.close();
  }

  Path file() {
    return folder.resolve("driftless.yaml");
  }

  /** The databases take three lines. */
  void write(String yaml) {
    try {
      Files.writeString(file(), "databases:\n" + login("erp", erp) + login("dwh", dwh) + yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String login(String name, TestDatabase database) {
    return "  %s: {url: '%s', user: '%s', password: '%s'}\n"
        .formatted(name, database.url(), database.user(), database.password());
  }

  Result agent(String... arguments) {
    return execute(folder, stop -> {}, arguments);
  }

  /** As from another machine, where the running agent's socket is not. */
  Result agentElsewhere(String... arguments) {
    return execute(elsewhere, stop -> {}, arguments);
  }

  private Result execute(Path temporary, Consumer<Runnable> onStop, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Screen screen = new Screen(new PrintWriter(out), new PrintWriter(err), false);
    int exit =
        new Agent(
                new Surroundings(Map.copyOf(environment), temporary, screen, new Secrets(), onStop),
                null)
            .execute(
                Stream.concat(Stream.of("--config", file().toString()), Stream.of(arguments))
                    .toList());
    return new Result(exit, out.toString(), err.toString());
  }

  Started start(String... arguments) {
    CompletableFuture<Runnable> onStop = new CompletableFuture<>();
    Started run =
        new Started(
            onStop,
            CompletableFuture.supplyAsync(
                () -> execute(folder, onStop::complete, arguments),
                work -> new Thread(work).start()));
    started.add(run);
    until(() -> onStop.isDone() || run.result().isDone());
    assertThat(onStop.complete(() -> {})).as(() -> run.result().join().err()).isFalse();
    return run;
  }

  static String orders(TestDatabase database) {
    return database.query("SELECT id, item FROM orders ORDER BY id").toString();
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** The limit only ends a test that would hang. A table that is not there yet is waited for. */
  static void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .ignoreExceptions()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofMinutes(1))
        .until(condition);
  }
}
