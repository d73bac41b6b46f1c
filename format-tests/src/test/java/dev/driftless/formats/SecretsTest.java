package dev.driftless.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.Pipeline;
import dev.driftless.core.Schedule;
import dev.driftless.core.Transport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.replication.Child;
import dev.driftless.replication.Flow;
import dev.driftless.replication.Node;
import dev.driftless.transport.HttpReceiver;
import dev.driftless.transport.HttpTransport;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.json.Endpoint;
import dev.driftless.transport.json.JsonTransport;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** A host that logs everything, and prints each object and failure, shows no secret. */
class SecretsTest {
  private static final String SECRET = "s3cret";
  private static final String KEY = SECRET + "A".repeat(37) + "=";
  private static final String OTHER_KEY = SECRET + "B".repeat(36) + "A=";

  @Test
  void noneIsPrinted() throws Exception {
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace",
                "-cp",
                System.getProperty("java.class.path"),
                SecretsTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(host.getInputStream().readAllBytes(), ISO_8859_1);
    assertThat(host.waitFor()).as(output).isZero();
    assertThat(output).contains("DEBUG", "Cannot connect", "HTTP 403", "tries again", "NZ");
    assertThat(output.lines()).filteredOn(line -> line.contains(SECRET)).isEmpty();
  }

  private static void show(Callable<?> work) {
    try {
      System.out.println(work.call());
    } catch (Exception e) {
      e.printStackTrace(System.out);
    }
  }

  public static void main(String[] arguments) {
    String closed;
    try (H2 shop = H2.shop("secrets");
        Database own = Database.connect("jdbc:h2:mem:own;USER=u;PASSWORD=" + SECRET)) {
      shop.execute("INSERT INTO customers VALUES (1, 'a', 1)");
      show(() -> List.of(own, JdbcWriter.into(own), own.stateStore(), own.connections()));
      try (HttpReceiver receiver =
          HttpReceiver.on(Fixtures.LOOPBACK, KEY)
              .tables("customers")
              .into(JdbcWriter.into(own).createMissingTables())
              .start()) {
        closed = "127.0.0.1:" + receiver.address().getPort();
        show(() -> List.of(receiver, Key.parse(KEY)));
        show(() -> Key.parse(KEY + "!"));
        show(() -> Key.parse(KEY.substring(0, 40)));
        send(shop, HttpTransport.to(url(closed), KEY));
        send(shop, HttpTransport.to(url(closed), OTHER_KEY));
        send(shop, json(closed));
      }
      send(shop, HttpTransport.to(url(closed), KEY));
      send(shop, json(closed));
      show(() -> Endpoint.of("POST", url(closed) + " |"));
      replicate(shop, own, closed);
    }
    for (String url :
        List.of(
            "jdbc:postgresql://%s/db?user=u&password=%s",
            "jdbc:postgresql://%s/db?user=u&sslpassword=%s",
            "jdbc:postgresql://%s:x/db?password=%s",
            "jdbc:mysql://u:%2$s@%1$s/db",
            "jdbc:mariadb://u:%2$s@%1$s/db",
            "jdbc:mariadb://%s/db?password=%s",
            "postgresql://u:%2$s@%1$s/db")) {
      show(() -> Database.connect(url.formatted(closed, SECRET)));
    }
  }

  private static URI url(String server) {
    return URI.create("http://u:%2$s@%1$s/%2$s?token=%2$s".formatted(server, SECRET));
  }

  private static JsonTransport json(String server) {
    return JsonTransport.to(url(server)).headers(request -> Map.of("Authorization", SECRET));
  }

  private static void send(H2 shop, Transport to) {
    try (Pipeline up =
        Pipeline.named("up")
            .from(FullLoad.of(shop.table("customers")))
            .to(to)
            .retry(2, Duration.ofMillis(1))
            .schedule(Schedule.every(Duration.ofHours(1)))
            .build()) {
      show(up::runOnce);
      show(() -> List.of(to, up, up.status()));
    }
  }

  private static void replicate(H2 shop, Database own, String closed) {
    try (Node root =
        Node.root(shop.database, "HQ")
            .table("customers", Flow.DOWN)
            .listen(Fixtures.LOOPBACK)
            .url("http://${hq}")
            .build()) {
      Child child = Child.named("NZ", KEY);
      show(() -> List.of(child, root.register(child), root.registry()));
      show(() -> Node.child(own, "NZ", url(closed).toString(), KEY));
      String open = "127.0.0.1:" + root.address().getPort();
      for (List<String> login :
          List.of(List.of(closed, KEY), List.of(open, OTHER_KEY), List.of(open, KEY))) {
        try (Node node =
            Node.child(own, "NZ", "http://" + login.get(0) + "/" + SECRET, login.get(1)).build()) {
          show(
              () -> {
                node.sync();
                return node;
              });
          show(() -> List.of(node.status(), root.status()));
        }
      }
    }
  }
}
