package dev.driftless.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.core.BatchWriter;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineStatus;
import dev.driftless.core.Receipt;
import dev.driftless.testkit.Engine;
import dev.driftless.transport.channel.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PullTest extends Rig {
  private Spool spool() {
    return Spool.in(folder.resolve("spool"));
  }

  private HttpReceiver serving(String... tables) {
    return open(HttpReceiver.on(Relay.LOOPBACK, key).tables(tables).serving(spool()).start());
  }

  @Test
  void eachRowTakesEffectOnceThroughLostAnswersAndRestarts() {
    Site target = site(Engine.POSTGRESQL, "CREATE TABLE items (id BIGINT, name VARCHAR(100))");
    for (int unit = 0; unit < 10; unit++) {
      run(sending(changes(items(unit * 10 + 1, unit * 10 + 10)), spool()).pageSize(2, 1 << 20));
    }
    Supplier<HttpReceiver> start =
        () ->
            open(
                HttpReceiver.on(Relay.LOOPBACK, key)
                    .tables("items")
                    .serving(spool().maxBytes(1024))
                    .start());
    AtomicReference<HttpReceiver> receiver = new AtomicReference<>(start.get());
    AtomicInteger requests = new AtomicInteger();
    Relay link =
        open(
            new Relay(
                (request, exchange) -> {
                  Relay.Answer answer = Relay.post(receiver.get().uri(), request);
                  if (requests.incrementAndGet() % 17 == 0) {
                    receiver.getAndSet(start.get()).close();
                  }
                  return requests.get() % 11 == 0 ? null : answer;
                }));
    run(applying(HttpTransport.to(link.uri(), key).pull("items"), target.writer().insert()));
    assertThat(requests).hasValueGreaterThan(34);
    assertThat(target.rows("SELECT count(*), count(DISTINCT id) FROM items"))
        .containsExactly("100 100");
    assertThat(spool().bytes()).isZero();
  }

  @Test
  void aStartedPipelineFollowsASpoolThatComesLater() {
    Site target = site(Engine.H2, CREATE_ITEMS);
    open(applying(
                to(serving("items")).pollEvery(Duration.ofMillis(10)).pull("items"),
                target.writer())
            .build())
        .start();
    for (int id = 1; id <= 2; id++) {
      long rows = id;
      run(sending(changes(items(id, id)), spool()));
      await().until(() -> target.sql.count("items") == rows && spool().bytes() == 0);
    }
  }

  @Test
  void bothSidesKeepToTheirTables() {
    Site target = site(Engine.H2);
    run(sending(changes(items(1, 2)), spool()));
    BatchWriter writer = target.writer().createMissingTables();
    assertThatThrownBy(() -> run(applying(to(serving("other")).pull("items"), writer)))
        .hasMessageContaining("says: Table items is not among the exposed");
    assertThatThrownBy(() -> run(applying(to(serving("items")).pull("other"), writer)))
        .hasMessageContaining("failed: Table items is not among the exposed");
    assertThat(target.database.tables()).isEmpty();
    assertThat(spool().bytes()).isPositive();
  }

  @Test
  void aSpoolIsServedOnlyToItsOwnReader() {
    String other = Key.generate();
    HttpReceiver receiver =
        open(
            HttpReceiver.on(Relay.LOOPBACK)
                .sender("north", key)
                .sender("south", other)
                .tables("items")
                .serving("north", spool())
                .start());
    assertThatThrownBy(
            () ->
                run(
                    sending(
                        HttpTransport.to(receiver.uri(), other).pull("items"),
                        batch -> Receipt.accepted())))
        .hasMessageContaining("serves no spool to this key");
    assertThatThrownBy(() -> to(receiver).send(batch(1, 0, true, ITEMS.row(1, "a"))))
        .hasMessageContaining("takes no pushes");
  }

  @Test
  void aDamagedFileIsNamedToThePuller() throws IOException {
    run(sending(changes(items(1, 2)), spool()));
    Files.write(folder.resolve("spool/000000000001.unit"), new byte[100]);
    assertThatThrownBy(
            () ->
                run(
                    sending(
                        "down", to(serving("items")).pull("items"), batch -> Receipt.accepted())))
        .hasMessageContaining("000000000001.unit");
  }

  @Test
  void aRetryAfterIsWaitedOutButDoesNotHoldUpClosing() {
    Relay busy =
        open(
            new Relay(
                (request, exchange) ->
                    new Relay.Answer(429, Map.of("Retry-After", "600"), new byte[0])));
    try (Pipeline down =
        applying(HttpTransport.to(busy.uri(), key).pull("items"), site(Engine.H2).writer())
            .build()) {
      down.start();
      await()
          .during(Duration.ofMillis(300))
          .until(
              () ->
                  busy.requests.size() == 1
                      && down.status().state() == PipelineStatus.State.RUNNING);
    }
  }
}
