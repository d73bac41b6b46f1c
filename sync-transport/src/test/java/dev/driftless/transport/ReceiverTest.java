package dev.driftless.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.core.BatchWriter;
import dev.driftless.core.ChangeBatch;
import dev.driftless.core.ColumnType;
import dev.driftless.core.Dispatch;
import dev.driftless.core.Origin;
import dev.driftless.core.Placement;
import dev.driftless.core.Purpose;
import dev.driftless.core.Row;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.testkit.Engine;
import dev.driftless.transport.channel.Caller;
import dev.driftless.transport.channel.ChannelClient;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.channel.HttpAnswer;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.internal.Exposure;
import dev.driftless.transport.wire.WireWriter;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a receiver lets in, and how it is set up. */
class ReceiverTest extends Rig {
  private final Site target =
      site(Engine.H2, CREATE_ITEMS, CREATE_ITEMS.replace("items", "secrets"));

  private ReceiverBuilder builder() {
    return HttpReceiver.on(Relay.LOOPBACK, key)
        .tables("items")
        .into(target.writer().createMissingTables());
  }

  @Test
  void aSenderReachesOnlyTheExposedTables() {
    HttpTransport http = to(open(builder().start()));
    for (String name : List.of("secrets", "fresh", "driftless_state", "PUBLIC.secrets", "items ")) {
      Row row = Exposure.renamed(ITEMS, name).row(1, "x");
      assertThatThrownBy(() -> run(sending(changes(row), http)))
          .hasMessageContaining("not among the exposed");
      http.send(batch(Long.MAX_VALUE, 0, false, ITEMS.row(1, "x")));
      assertThatThrownBy(() -> http.send(batch(Long.MAX_VALUE, 1, true, row)))
          .hasMessageContaining("not among the exposed");
    }
    assertThat(target.database.tables())
        .hasSize(2)
        .allMatch(table -> target.sql.count(table.name()) == 0);
    assertThatThrownBy(() -> builder().tables("Driftless_State"))
        .hasMessageContaining("library's own");
  }

  @Test
  void aRetryThatCatchesUpWithItsFirstTrySucceeds() {
    HttpTransport http = to(receiver(site(Engine.POSTGRESQL, CREATE_ITEMS).writer(), "items"));
    ExecutorService threads = Executors.newFixedThreadPool(6);
    open((AutoCloseable) threads::shutdown);

    List<Future<List<Placement>>> tries =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    threads.submit(
                        () -> http.prepare(List.of(ITEMS), Purpose.CHANGES, Dispatch.ALONE)))
            .toList();

    assertThat(tries).allSatisfy(answer -> assertThat(answer.get()).hasSize(1));
  }

  @Test
  void aTableThatDiffersInCaseIsNotReached() {
    target.sql.execute("CREATE TABLE \"Items\" (id BIGINT PRIMARY KEY, name VARCHAR(9))");
    run(
        sending(
            changes(Exposure.renamed(ITEMS, "Items").row(1, "x")),
            to(receiver(target.writer(), "ITEMS"))));
    assertThat(target.sql.count("Items")).isZero();
    assertThat(target.sql.count("ITEMS")).isOne();
  }

  @Test
  void aWrongKeyFailsTheRunAndShowsNeitherKey() {
    String wrong = Key.generate();
    HttpTransport http =
        HttpTransport.to(open(builder().start()).uri().resolve("/path-token?secret=1"), wrong);
    assertThatThrownBy(() -> run(sending(changes(items(1, 1)), http)))
        .hasMessageContaining("does not know this key")
        .hasMessageNotContaining("tried")
        .hasMessageNotContainingAny(wrong, key, "token", "secret");
    assertThat(target.sql.count("items")).isZero();
  }

  @Test
  void aKeyIsRotatedInTheMiddleOfAUnit() {
    HttpReceiver receiver =
        open(
            HttpReceiver.on(Relay.LOOPBACK)
                .sender("shop", key)
                .tables("items")
                .into(target.writer())
                .start());
    String next = Key.generate();
    AtomicReference<String> used = new AtomicReference<>(key);
    HttpTransport http = HttpTransport.to(receiver.uri(), used::get);
    http.send(batch(1, 0, false, ITEMS.row(1, "a")));
    receiver.setKeys("shop", key, next);
    used.set(next);
    http.send(batch(1, 1, false, ITEMS.row(2, "b")));
    receiver.setKeys("shop", next);
    http.send(batch(1, 2, true, ITEMS.row(3, "c")));
    assertThat(target.sql.count("items")).isEqualTo(3);
    assertThatThrownBy(() -> to(receiver).send(batch(2, 0, true, ITEMS.row(4, "d"))))
        .hasMessageContaining("does not know this key");
    assertThatThrownBy(() -> receiver.addSender("other", next)).hasMessageContaining("told apart");
    receiver.addSender("other", key);
    to(receiver).send(batch(2, 0, true, ITEMS.row(4, "d")));
    assertThat(target.sql.count("items")).isEqualTo(4);
  }

  @Test
  void sizesAreLimitedAfterDecompressionAndForAWholeUnit() {
    HttpTransport http = to(open(builder().maxBytes(300_000).maxUnitBytes(1 << 20).start()));
    Row large = ITEMS.row(1, "x".repeat(200_000));
    assertThatThrownBy(() -> http.send(batch(1, 0, true, large, large)))
        .hasMessageContaining("the limit is 300000");
    assertThatThrownBy(
            () -> run(sending(changes(Collections.nCopies(70, large)), http).pageSize(1, 1)))
        .hasMessageContaining("maxUnitBytes");
    assertThatThrownBy(() -> http.maxBytes(100_000).send(batch(1, 0, true, large)))
        .hasMessageContaining("items[id=1]")
        .hasMessageContaining("Raise maxBytes");
    assertThat(target.sql.count("items")).isZero();
  }

  @Test
  void itRunsInsideTheHostsServerAndWithAnyWriter() {
    List<String> rows = new CopyOnWriteArrayList<>();
    BatchWriter writer =
        () ->
            (state, outcomes) ->
                batch ->
                    batch
                        .rows()
                        .forEach(
                            row ->
                                rows.add(row.getString("name") + " " + row.origin().orElseThrow()));
    HttpReceiver receiver =
        open(HttpReceiver.embedded().sender("shop", key).tables("items").into(writer).start());
    Relay host =
        open(
            new Relay(
                (request, exchange) -> {
                  HttpAnswer answer = receiver.handle(new ByteArrayInputStream(request));
                  return new Relay.Answer(answer.status(), answer.headers(), answer.body());
                }));
    HttpTransport http = HttpTransport.to(host.uri().resolve("/sync"), key);
    ChangeBatch batch = batch(1, 0, true, ITEMS.row(1, "a").from(new Origin("N", 7)));
    http.send(batch);
    http.send(batch);
    assertThat(rows).containsExactly("a Origin[node=N, version=7]");
  }

  @Test
  void tlsWorksAndAnUnknownCertificateIsRefused() throws Exception {
    Path file = folder.resolve("tls.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                "a",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                "password")
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "password".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, "password".toCharArray());
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);

    HttpReceiver receiver = open(builder().tls(tls).start());
    assertThat(receiver.uri()).hasScheme("https");
    assertThatThrownBy(() -> run(sending(changes(items(1, 3)), to(receiver))))
        .hasMessageContaining("SSLHandshakeException");
    assertThat(run(sending(changes(items(1, 3)), to(receiver).tls(tls))).written()).isEqualTo(3);
  }

  @Test
  void closingLeavesNoThread() {
    try (HttpReceiver receiver = builder().start()) {
      run(sending(changes(items(1, 3)), to(receiver)));
    }
    await()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .map(Thread::getName)
                    .noneMatch(name -> name.matches("driftless-(listener|receiver|up).*")));
  }

  @Test
  void anIncompleteSetUpIsRefused() {
    assertThatThrownBy(() -> HttpReceiver.on(Relay.LOOPBACK, key).into(target.writer()).start())
        .hasMessageContaining("tables(...)");
    assertThatThrownBy(() -> HttpReceiver.on(Relay.LOOPBACK, key).tables("items").start())
        .hasMessageContaining("into(...)");
    assertThatThrownBy(
            () -> HttpReceiver.on(Relay.LOOPBACK).tables("items").into(target.writer()).start())
        .hasMessageContaining("sender(...)");
    assertThatThrownBy(() -> HttpTransport.to(URI.create("file:/etc"), key))
        .hasMessageContaining("http://");
  }

  @Test
  void anyRequestOfAKeyHolderGetsAReplyOrOurOwnError() {
    HttpReceiver receiver = open(builder().serving(Spool.in(folder)).start());
    Key parsed = Key.parse(key);
    ChannelClient client =
        new ChannelClient(
            receiver::uri, () -> new Caller(parsed.id(), parsed), ChannelOptions.DEFAULT);
    Random random = new Random(3);
    for (int op = 0; op < 9; op++) {
      for (int size = 0; size < 60; size += 7) {
        WireWriter request = new WireWriter().putByte(op);
        random
            .ints(size, 0, 2)
            .forEach(bit -> request.putByte(bit * random.nextInt(2) * random.nextInt(2)));
        Throwable failure =
            org.assertj.core.api.Assertions.catchThrowable(() -> client.call(request.finish()));
        assertThat(String.valueOf(failure)).doesNotContain("Its log says more", "No answer");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          H2         | H2         | BIGINT REFERENCES SECRETS
          H2         | H2         | BIGINT CHECK SIGN(0)
          POSTGRESQL | PostgreSQL | bigint references secrets
          POSTGRESQL | PostgreSQL | bigint check(0)
          MYSQL      | MySQL      | bigint, foreign key (n) references secrets (id)
          SQLITE     | SQLite     | bigint check(0)
          """)
  void theDeclarationOfAColumnIsOnlyEverAType(Engine engine, String database, String declaration) {
    Site site = site(engine, CREATE_ITEMS.replace("items", "secrets"));
    TableSchema table =
        TableSchema.named("fresh")
            .column("id", Kind.INT64)
            .column("n", ColumnType.of(Kind.INT64).declared(database, declaration))
            .identifiedBy("id");
    HttpTransport http = to(receiver(site.writer().createMissingTables(), "fresh"));
    assertThat(run(sending(changes(table.row(1L, 7L)), http)).written()).isOne();
  }

  @Test
  void aMistypedNameDoesNotPassForAWithdrawnKey() {
    HttpReceiver receiver =
        open(
            HttpReceiver.embedded()
                .sender("shop", key)
                .tables("items")
                .into(target.writer())
                .start());
    assertThatThrownBy(() -> receiver.setKeys("shpo"))
        .hasMessageContaining("No sender is named shpo");
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 413})
  void aRefusalOfAProxyIsNotBlamedOnTheReceiver(int status) {
    Relay proxy = open(new Relay((request, exchange) -> Relay.Answer.of(status)));
    assertThatThrownBy(() -> run(sending(changes(items(1, 1)), HttpTransport.to(proxy.uri(), key))))
        .hasMessageContainingAll("HTTP " + status, "proxy")
        .hasMessageNotContaining("tried");
  }
}
