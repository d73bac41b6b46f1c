package dev.driftless.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.BatchWriter;
import dev.driftless.core.ChangeBatch;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.Dispatch;
import dev.driftless.core.Outcomes;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineStatus;
import dev.driftless.core.Placement;
import dev.driftless.core.Purpose;
import dev.driftless.core.Receipt;
import dev.driftless.core.Schedule;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.SyncReport;
import dev.driftless.core.TableSchema;
import dev.driftless.core.WriteUnit;
import dev.driftless.core.WriterSession;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.testkit.Engine;
import dev.driftless.transport.channel.Caller;
import dev.driftless.transport.channel.ChannelClient;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.internal.Exposure;
import dev.driftless.transport.internal.Op;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pushing over a link that loses, repeats and delays, between sides that restart. */
class PushTest extends Rig {
  private static final String LOG = "CREATE TABLE items (id BIGINT, name VARCHAR(100))";

  private final AtomicReference<HttpReceiver> current = new AtomicReference<>();
  private final Relay link = open(new Relay((request, exchange) -> forward(request)));
  private final HttpTransport http = HttpTransport.to(link.uri(), key);

  private Relay.Answer forward(byte[] request) throws IOException {
    return Relay.post(current.get().uri(), request);
  }

  private void restart(BatchWriter writer) {
    Optional.ofNullable(current.get()).ifPresent(HttpReceiver::close);
    current.set(receiver(writer, "items"));
  }

  /** A writer that runs a step before each batch. */
  private static BatchWriter stepping(BatchWriter writer, Runnable step) {
    return new BatchWriter() {
      @Override
      public WriterSession open() {
        WriterSession session = writer.open();
        return new WriterSession() {
          @Override
          public List<Placement> prepare(List<TableSchema> tables, Purpose purpose) {
            return session.prepare(tables, purpose);
          }

          @Override
          public boolean isIdempotent() {
            return session.isIdempotent();
          }

          @Override
          public int parallelism() {
            return 2;
          }

          @Override
          public WriteUnit begin(StateTransaction state, Outcomes outcomes) {
            step.run();
            return session.begin(state, outcomes);
          }
        };
      }

      @Override
      public Optional<StateStore> stateStore() {
        return writer.stateStore();
      }
    };
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL", "SQLITE"})
  void aRepeatedBatchIsAppliedOnceEvenAcrossARestart(Engine engine) {
    Site target = site(engine, LOG.replace("))", ") CHECK (name <> 'bad'))"));
    restart(target.writer().insert());
    List<ChangeBatch> batches =
        List.of(
            batch(1, 0, true, ITEMS.row(1, "a")),
            batch(1, 1, false, ITEMS.row(2, "b")),
            batch(1, 2, true, ITEMS.row(3, "c"), ITEMS.row(4, "bad")));
    for (ChangeBatch batch : batches) {
      for (int i = 0; i < 3; i++) {
        assertThat(http.send(batch).rejected().keySet())
            .isEqualTo(batch.sequence() == 2 ? Set.of(1) : Set.of());
        if (i == 1 && batch.endsUnit()) {
          restart(target.writer().insert());
        }
      }
    }
    batches.forEach(batch -> assertThat(http.send(batch).lost()).isEmpty());
    assertThat(target.rows("SELECT id FROM items ORDER BY id")).containsExactly("1", "2", "3");
  }

  @Test
  void eachRowTakesEffectOnceWhateverTheLinkAndTheReceiverDo() {
    Site target = site(Engine.POSTGRESQL, LOG);
    restart(target.writer().insert());
    Random random = new Random(11);
    List<Integer> faults = new CopyOnWriteArrayList<>();
    link.script =
        (request, exchange) -> {
          int fault = random.nextInt(16);
          faults.add(fault);
          Relay.Answer answer = fault == 0 ? null : forward(request);
          if (fault == 1 || fault == 2) {
            restart(target.writer().insert());
          } else if (fault == 3) {
            forward(link.requests.get(random.nextInt(link.requests.size())));
            return forward(request);
          }
          return fault == 2 || fault == 4 ? null : answer;
        };
    ChangeDetector log =
        run ->
            run.deliver(
                (from, sink) -> {
                  for (int unit = from == null ? 0 : Integer.parseInt(from.text());
                      unit < 30;
                      unit++) {
                    items(unit * 5 + 1, unit * 5 + 5).forEach(sink::write);
                    sink.commit(Checkpoint.of(1, Integer.toString(unit + 1)));
                  }
                });
    SyncReport report =
        run(sending(log, http).pageSize(2, 1 << 20).retry(12, Duration.ofMillis(1)));
    assertThat(faults).contains(0, 1, 2, 3, 4);
    assertThat(report.written()).isEqualTo(150);
    assertThat(target.rows("SELECT count(*), count(DISTINCT id) FROM items"))
        .containsExactly("150 150");
  }

  @Test
  void halfAUnitOfASenderThatDiedLeavesNothing() {
    Site target = site(Engine.H2, CREATE_ITEMS);
    restart(target.writer());
    http.send(batch(1, 0, false, ITEMS.row(1, "half")));
    HttpTransport.to(link.uri(), key).send(batch(2, 0, true, ITEMS.row(2, "whole")));
    assertThat(http.send(batch(1, 1, true, ITEMS.row(2, "late"))).lost()).isPresent();
    assertThat(target.rows("SELECT * FROM items")).containsExactly("2 whole");
  }

  @Test
  void aRequestOfAnEarlierProcessIsVoidWhateverItsClockSaid() {
    Site target = site(Engine.H2, CREATE_ITEMS);
    restart(target.writer());
    Key parsed = Key.parse(key);
    ChannelClient earlier =
        new ChannelClient(link::uri, () -> new Caller(parsed.id(), parsed), ChannelOptions.DEFAULT);
    long token =
        WireReader.open(
                earlier.call(
                    new WireWriter().putByte(Op.OPEN).putString("").putString("earlier").finish()),
                99)
            .nextLong();
    Consumer<ChangeBatch> send =
        batch ->
            earlier.call(
                new WireWriter()
                    .putByte(Op.BATCH)
                    .putString("")
                    .putLong(token)
                    .putLong(5000)
                    .putLong(0)
                    .putBoolean(false)
                    .putBatch(batch)
                    .putBytes(new WireWriter().putRows(batch.rows()).finish())
                    .finish());
    send.accept(batch(999, 0, true, ITEMS.row(1, "old"), ITEMS.row(2, "old")));
    http.send(batch(5, 0, true, ITEMS.row(1, "new")));
    send.accept(batch(999, 1, true, ITEMS.row(1, "late")));
    assertThat(target.rows("SELECT * FROM items ORDER BY id")).containsExactly("1 new", "2 old");
  }

  @Test
  void aUnitThatIsStillBeingAppliedCannotOverwriteALaterOne() throws Exception {
    Site target = site(Engine.H2, CREATE_ITEMS);
    Semaphore begun = new Semaphore(0);
    CompletableFuture<Void> goOn = new CompletableFuture<>();
    AtomicBoolean first = new AtomicBoolean(true);
    restart(
        stepping(
            target.writer(),
            () -> {
              if (first.getAndSet(false)) {
                begun.release();
                goOn.join();
              }
            }));
    CompletableFuture<Receipt> slow =
        CompletableFuture.supplyAsync(
            () -> http.send(batch(1, 0, true, ITEMS.row(1, "old"))),
            work -> new Thread(work).start());
    begun.acquire();
    goOn.completeOnTimeout(null, 400, TimeUnit.MILLISECONDS);
    http.send(batch(2, 0, true, ITEMS.row(1, "new")));
    slow.exceptionally(failure -> null).join();
    assertThat(target.rows("SELECT * FROM items")).containsExactly("1 new");
  }

  @Test
  void aUnitMayTakeLongerThanTheTimeOut() {
    Site target = site(Engine.H2, CREATE_ITEMS);
    restart(stepping(target.writer(), () -> Dispatch.ALONE.pause(Duration.ofMillis(2300))));
    http.prepare(List.of(ITEMS), Purpose.CHANGES, Dispatch.ALONE);
    assertThat(
            http.timeout(Duration.ofSeconds(2))
                .send(batch(1, 0, true, ITEMS.row(1, "a")))
                .unit()
                .orElseThrow()
                .written())
        .isOne();
  }

  @Test
  void aRunThatIsStoppedSeesAUnitThroughThatMayNotBeRepeated() throws InterruptedException {
    Site target = site(Engine.H2, LOG);
    Semaphore begun = new Semaphore(0);
    restart(
        stepping(
            target.writer().insert(),
            () -> {
              begun.release();
              Dispatch.ALONE.pause(Duration.ofMillis(1300));
            }));
    ChangeDetector once =
        run ->
            run.deliver(
                (from, sink) -> {
                  if (from == null) {
                    sink.write(ITEMS.row(1, "a"));
                    sink.commit(Checkpoint.of(1, "done"));
                  }
                });
    try (Pipeline up = sending(once, http).schedule(Schedule.every(Duration.ofHours(1))).build()) {
      up.start();
      begun.acquire();
    }
    assertThat(run(sending(once, http)).written()).isZero();
    assertThat(target.sql.count("items")).isOne();
  }

  @Test
  void aPassingFaultOfTheTargetNeedsOnlyTheLastBatchAgain() {
    Site target = site(Engine.H2, CREATE_ITEMS);
    AtomicInteger tries = new AtomicInteger();
    restart(
        stepping(
            target.writer(),
            () -> {
              if (tries.incrementAndGet() < 3) {
                throw new PassingFault("The database is away");
              }
            }));
    AtomicInteger reads = new AtomicInteger();
    ChangeDetector counted =
        run -> {
          reads.incrementAndGet();
          changes(items(1, 5)).open(run);
        };
    assertThat(run(sending(counted, http).pageSize(2, 1 << 20)))
        .extracting(SyncReport::written, SyncReport::rejected)
        .containsExactly(5L, 0L);
    assertThat(reads).hasValue(1);
    assertThat(target.sql.count("items")).isEqualTo(5);
  }

  @Test
  void rejectsAreStoredAtTheSenderUnderItsOwnNamesAndReplayed() {
    Site target = site(Engine.POSTGRESQL, CREATE_ITEMS);
    restart(target.writer());
    TableSchema upper = Exposure.renamed(ITEMS, "ITEMS");
    Pipeline up =
        open(
            sending(changes(upper.row(1, "bad"), upper.row(2, "good"), upper.row(3, "good")), http)
                .pageSize(1, 1 << 20)
                .continueOnErrors(1)
                .build());
    up.runOnce();
    assertThat(up.rejects())
        .extracting(
            reject ->
                String.join(" ", reject.table(), reject.key(), reject.column(), reject.sqlState()))
        .containsExactly("ITEMS id=1 name 23514");
    target.sql.execute("ALTER TABLE items DROP CONSTRAINT items_name_check");
    assertThat(up.replayRejects().written()).isOne();
    assertThat(up.rejects()).isEmpty();
    assertThat(target.sql.count("items")).isEqualTo(3);
  }

  @Test
  void sendersWithOnePipelineNameAreToldApartByKey() {
    Site target = site(Engine.H2, LOG);
    String other = Key.generate();
    URI uri =
        open(HttpReceiver.on(Relay.LOOPBACK, key)
                .sender("south", other)
                .tables("items")
                .into(target.writer().insert())
                .start())
            .uri();
    List<HttpTransport> shops = List.of(HttpTransport.to(uri, key), HttpTransport.to(uri, other));
    for (int sequence = 0; sequence < 2; sequence++) {
      for (int shop = 0; shop < 2; shop++) {
        shops
            .get(shop)
            .send(batch(1, sequence, sequence == 1, ITEMS.row(sequence, "shop " + shop)));
      }
    }
    assertThat(target.rows("SELECT * FROM items ORDER BY id, name"))
        .containsExactly("0 shop 0", "0 shop 1", "1 shop 0", "1 shop 1");
  }

  @Test
  void pipelinesThatShareATableLeaveEachOthersRows() {
    Site source =
        site(
            Engine.POSTGRESQL, CREATE_ITEMS, "INSERT INTO items VALUES (1, 'north'), (2, 'south')");
    Site target = site(Engine.POSTGRESQL, CREATE_ITEMS);
    restart(target.writer());
    Function<String, SyncReport> sync =
        region ->
            run(
                sending(
                        region,
                        TriggerQueue.of(source.table("items")),
                        HttpTransport.to(link.uri(), key))
                    .table(
                        "items",
                        rules -> rules.filter(row -> region.equals(row.getString("name")))));
    assertThat(Stream.of("north", "south").map(sync)).allMatch(report -> report.deleted() == 0);
    source.sql.execute("INSERT INTO items VALUES (3, 'north')");
    assertThat(Stream.of("north", "south").map(sync)).allMatch(report -> report.deleted() == 0);
    assertThat(target.rows("SELECT id FROM items ORDER BY id")).containsExactly("1", "2", "3");
    source.sql.execute("TRUNCATE items");
    assertThat(sync.apply("north").notices())
        .anyMatch(notice -> notice.contains("were not removed"));
    assertThat(target.rows("SELECT id FROM items WHERE name = 'south'")).containsExactly("2");

    current.get().retire(Key.parse(key).id(), "south");
    source.sql.execute("TRUNCATE items");
    assertThat(sync.apply("north").deleted()).isEqualTo(2);
    assertThat(target.rows("SELECT id FROM items")).containsExactly("2");
  }

  @Test
  void aResyncSendsOnlyWhatDiffersFromWhatWasDelivered() {
    Site source =
        site(Engine.H2, CREATE_ITEMS, "INSERT INTO items VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    Site target = site(Engine.H2, CREATE_ITEMS);
    restart(target.writer());
    Pipeline up = open(sending(FullLoad.of(source.table("items")), http).build());
    up.runOnce();
    source.sql.execute("UPDATE items SET name = 'new' WHERE id = 1");
    assertThat(up.resync().written()).isOne();
    assertThat(target.rows("SELECT name FROM items ORDER BY id")).containsExactly("new", "b", "c");
  }

  @Test
  void theCircuitOpensWhileTheReceiverIsAwayAndClosesAfter() {
    Site target = site(Engine.H2, CREATE_ITEMS);
    restart(target.writer());
    Relay.Script working = link.script;
    link.script = (request, exchange) -> Relay.Answer.of(502);
    Pipeline up =
        open(
            sending(changes(items(1, 2)), http)
                .schedule(Schedule.every(Duration.ofHours(1)))
                .build());
    up.start();
    await().until(() -> up.status().state() == PipelineStatus.State.CIRCUIT_OPEN);
    link.script = working;
    await().until(() -> up.status().rowsSent() == 2);
  }

  @Test
  void retryAfterAndTheRateLimitAreWaitedOutButDoNotHoldUpClosing() {
    restart(site(Engine.H2, CREATE_ITEMS).writer());
    List<Duration> waits = new ArrayList<>();
    Dispatch noting =
        new Dispatch() {
          @Override
          public void pause(Duration time) {
            waits.add(time);
          }
        };
    HttpTransport limited = http.rateLimit(6, Duration.ofHours(1));
    limited.send(batch(1, 0, false, ITEMS.row(1, "a")), noting);
    assertThat(waits)
        .extracting(wait -> wait.plusMinutes(1).toMinutes() / 10)
        .containsExactly(0L, 1L);

    link.requests.clear();
    link.script =
        (request, exchange) -> new Relay.Answer(429, Map.of("Retry-After", "600"), new byte[0]);
    try (Pipeline up =
        sending(changes(items(1, 2)), http).schedule(Schedule.every(Duration.ofHours(1))).build()) {
      up.start();
      await()
          .during(Duration.ofMillis(300))
          .until(
              () ->
                  link.requests.size() == 1 && up.status().state() == PipelineStatus.State.RUNNING);
    }
  }
}
