package dev.driftless.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.driftless.core.Lease;
import dev.driftless.core.Pipeline;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.SyncException;
import dev.driftless.replication.Child;
import dev.driftless.transport.HttpReceiver;
import dev.driftless.transport.Spool;
import dev.driftless.transport.wire.WireWriter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Writes the fixtures of the present formats. Those of a released version are never rewritten. */
@EnabledIfSystemProperty(named = "fixtures", matches = ".+")
class WriteFixturesTest {
  private Path folder;

  @BeforeEach
  void createFolder() throws IOException {
    folder = Files.createDirectories(Path.of("fixtures", System.getProperty("fixtures")));
  }

  @Test
  void wire() throws IOException {
    Files.write(folder.resolve("batch.wire"), new WireWriter().putBatch(Samples.kinds()).finish());
  }

  @Test
  void request() throws IOException {
    HttpServer server = HttpServer.create(Fixtures.LOOPBACK, 0);
    server.createContext(
        "/",
        exchange -> {
          Files.write(folder.resolve("hello.request"), exchange.getRequestBody().readAllBytes());
          exchange.sendResponseHeaders(404, -1);
        });
    server.start();
    try {
      URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
      assertThatThrownBy(() -> Samples.client(uri).call(new byte[0])).hasMessageContaining("404");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void spool() throws IOException {
    Spool.in(folder.resolve("spool")).send(Samples.batch(Samples.ITEMS));
  }

  /** A value that is too large for the manifest makes a run. */
  @Test
  void directory() {
    StateStore store = StateStore.directory(folder.resolve("state"));
    try (Lease lease = store.acquire("up", Duration.ofSeconds(9)).orElseThrow()) {
      for (String value : List.of("x".repeat(66_000), "y")) {
        try (StateTransaction state = lease.begin()) {
          state.put(
              "space",
              List.of(
                  new StateEntry(value.substring(0, 1).getBytes(UTF_8), value.getBytes(UTF_8))));
          state.commit();
        }
      }
    }
  }

  @Test
  void databases() {
    try (Host host = new Host()) {
      Stream.concat(Host.DETECTORS.stream(), Stream.of("schedule", "paused", "load", "twoway"))
          .forEach(
              name -> {
                String table = "CREATE TABLE " + name + " (id int PRIMARY KEY, v varchar(9))";
                host.source.execute(table + "; INSERT INTO " + name + " VALUES (1, 'a'), (2, 'b')");
                host.target.execute(table);
              });
      host.target.execute("ALTER TABLE queue ADD CONSTRAINT good CHECK (v <> 'b')");
      Host.DETECTORS.forEach(name -> Host.run(host.pipeline(name)));
      host.source.execute("INSERT INTO queue VALUES (3, 'queued')");
      try (Pipeline paused = host.pipeline("paused").build()) {
        paused.pause();
      }
      tick(host);
      stageHalfALoad(host);
      host.target.execute("INSERT INTO twoway VALUES (1, 'loser')");
      host.twoWay().run();
      host.target.execute("CREATE TABLE items (id bigint, name varchar(100))");
      try (HttpReceiver receiver = host.receiver()) {
        Samples.push(receiver.uri());
      }
      host.source.saveTo(folder.resolve("source.sql"));
      host.target.saveTo(folder.resolve("target.sql"));
    }
  }

  @Test
  void nodes() throws InterruptedException {
    try (H2 hq = new H2("hq");
        H2 shop = new H2("shop")) {
      String items = "CREATE TABLE items (id int PRIMARY KEY, v varchar(9))";
      hq.execute(items + "; INSERT INTO items VALUES (1, 'first')");
      shop.execute(items + "; ALTER TABLE items ADD CONSTRAINT good CHECK (v <> 'kept')");
      try (Tree tree = new Tree(hq, shop)) {
        tree.root.register(Child.named("NZ", Fixtures.KEY));
        tree.sync();
        shop.execute("UPDATE items SET v = 'loser'");
        // Later by more than the clocks of two nodes can be compared to.
        Thread.sleep(1000);
        hq.execute("UPDATE items SET v = 'winner'; INSERT INTO items VALUES (2, 'kept')");
        tree.sync();
        hq.execute("INSERT INTO items VALUES (3, 'logged')");
        tree.root.sync();
        shop.execute("INSERT INTO items VALUES (4, 'queued')");
      }
      hq.saveTo(folder.resolve("root.sql"));
      shop.saveTo(folder.resolve("child.sql"));
    }
  }

  private static void tick(Host host) {
    try (Pipeline scheduled = host.pipeline("schedule").build()) {
      scheduled.start();
      String stored =
          "SELECT 1 FROM \"driftless_state\" WHERE \"entry\" = STRINGTOUTF8('schedule')";
      await().until(() -> !host.target.rows(stored).isEmpty());
    }
  }

  private static void stageHalfALoad(Host host) {
    host.source.execute("INSERT INTO load SELECT x, 'c' FROM SYSTEM_RANGE(3, 12)");
    host.failsAt = 12;
    assertThatThrownBy(() -> Host.run(host.pipeline("load"))).isInstanceOf(SyncException.class);
  }
}
