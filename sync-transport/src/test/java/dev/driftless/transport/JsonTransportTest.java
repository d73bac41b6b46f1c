package dev.driftless.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Dispatch;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Receipt;
import dev.driftless.core.Reject;
import dev.driftless.core.Row;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.testkit.Engine;
import dev.driftless.transport.internal.Exposure;
import dev.driftless.transport.json.Endpoint;
import dev.driftless.transport.json.JsonPage;
import dev.driftless.transport.json.JsonTransport;
import dev.driftless.transport.json.Operation;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTransportTest extends Rig {
  private record Call(String method, String path, String body, String key, String token) {}

  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private volatile Function<Call, Relay.Answer> answers = call -> Relay.Answer.of(200);
  private final Relay api =
      open(
          new Relay(
              (request, exchange) -> {
                boolean packed =
                    "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
                String body =
                    new String(
                        packed
                            ? new GZIPInputStream(new ByteArrayInputStream(request)).readAllBytes()
                            : request,
                        UTF_8);
                Call call =
                    new Call(
                        exchange.getRequestMethod(),
                        exchange.getRequestURI().toString(),
                        body,
                        exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                        exchange.getRequestHeaders().getFirst("Authorization"));
                calls.add(call);
                return answers.apply(call);
              }));
  private final JsonTransport json = JsonTransport.to(api.uri());

  private static List<Integer> ids(Call call) {
    return Pattern.compile("\"id\":(\\d+)")
        .matcher(call.body())
        .results()
        .map(id -> Integer.valueOf(id.group(1)))
        .toList();
  }

  /** Answers with a status where a test holds, and notes the ids of all other calls. */
  private List<Integer> refusing(int status, Predicate<Call> test) {
    List<Integer> taken = new CopyOnWriteArrayList<>();
    answers =
        call -> {
          if (test.test(call)) {
            return new Relay.Answer(status, Map.of(), ("no, " + call.token()).getBytes(UTF_8));
          }
          taken.addAll(ids(call));
          return Relay.Answer.of(200);
        };
    return taken;
  }

  @Test
  void eachKindOfValueHasItsExactForm() {
    Map<Object, String> forms = new LinkedHashMap<>();
    forms.put(true, "true");
    forms.put(Long.MIN_VALUE, "-9223372036854775808");
    forms.put(new BigDecimal("18446744073709551615.10"), "18446744073709551615.10");
    forms.put(0.1f, "0.1");
    forms.put(Double.MIN_VALUE, "4.9E-324");
    forms.put(Double.NaN, "\"NaN\"");
    forms.put("\"\\\0\n é\uD83D\uDE00", "\"\\\"\\\\\\u0000\\u000a é\uD83D\uDE00\"");
    forms.put(new byte[] {0, -1}, "\"AP8=\"");
    forms.put(LocalDate.of(1582, 10, 10), "\"1582-10-10\"");
    forms.put(LocalDate.of(-299, 6, 1), "\"-0299-06-01\"");
    forms.put(LocalDate.MAX, "\"infinity\"");
    forms.put(LocalTime.of(1, 2), "\"01:02:00\"");
    forms.put(LocalDateTime.of(2024, 2, 29, 13, 0, 0, 1), "\"2024-02-29T13:00:00.000000001\"");
    forms.put(OffsetDateTime.parse("2024-02-29T13:00+05:45"), "\"2024-02-29T13:00:00+05:45\"");
    forms.put(new UUID(0, 1), "\"00000000-0000-0000-0000-000000000001\"");
    forms.forEach(
        (value, form) -> {
          json.send(
              batch(
                  1,
                  0,
                  true,
                  TableSchema.named("t\"")
                      .column("v\"", Values.kindOf(value))
                      .column("n", Kind.TEXT)
                      .row(value, null)));
          assertThat(calls.remove(0).body())
              .isEqualTo(
                  "{\"table\":\"t\\\"\",\"operation\":\"write\",\"rows\":[{\"v\\\"\":"
                      + form
                      + ",\"n\":null}]}");
        });
  }

  @Test
  void aDocumentIsEmbeddedAndWhatJsonCannotHoldIsRejected() {
    TableSchema docs = TableSchema.named("docs").column("d", Kind.JSON).column("t", Kind.TEXT);
    Receipt receipt =
        json.send(
            batch(
                1,
                0,
                true,
                docs.row("{\"a\": [1.50]}", ""),
                docs.row("1,\"admin\":true", ""),
                docs.row("1 2", ""),
                docs.row("", ""),
                docs.row("\"\\q\"", ""),
                docs.row("1", "half \uD83D")));
    assertThat(receipt.rejected()).containsOnlyKeys(1, 2, 3, 4, 5);
    assertThat(calls)
        .singleElement()
        .extracting(Call::body)
        .asString()
        .endsWith("[{\"d\":{\"a\": [1.50]},\"t\":\"\"}]}");
  }

  @Test
  void routesSetUrlMethodAndBodyAndKeepTheOrder() {
    JsonTransport routed =
        JsonTransport.routed()
            .route(
                "ITEMS",
                Operation.WRITE,
                Endpoint.of("patch", api.uri() + "bulk")
                    .body(page -> "{\"items\":" + page.array() + "}"))
            .route(
                "items",
                Operation.DELETE,
                Endpoint.of("DELETE", api.uri() + "items/{id}").accepting(404));
    answers = call -> Relay.Answer.of(call.method().equals("DELETE") ? 404 : 201);
    SyncReport report =
        run(
            sending(
                changes(
                    ITEMS.row(1, "a"),
                    ITEMS.row(2, "b"),
                    ITEMS.deletion(1),
                    ITEMS.deletion(2),
                    ITEMS.row(1, "c")),
                routed));
    assertThat(report).extracting(SyncReport::written, SyncReport::deleted).containsExactly(3L, 2L);
    assertThat(calls)
        .extracting(call -> call.method() + " " + call.path() + " " + call.body())
        .containsExactly(
            "PATCH /bulk {\"items\":[{\"id\":1,\"name\":\"a\"},{\"id\":2,\"name\":\"b\"}]}",
            "DELETE /items/1 ",
            "DELETE /items/2 ",
            "PATCH /bulk {\"items\":[{\"id\":1,\"name\":\"c\"}]}");
    assertThatThrownBy(
            () -> run(sending(changes(Exposure.renamed(ITEMS, "other").row(1, "a")), routed)))
        .hasMessageContaining("No endpoint takes the operation WRITE of table other");
  }

  @Test
  void aValueStaysOnePartOfTheUrl() {
    JsonTransport byName = JsonTransport.to(Endpoint.of("PUT", api.uri() + "items/{name}"));
    Receipt receipt =
        byName.send(
            batch(
                1,
                0,
                true,
                ITEMS.row(1, "../a b?$1#é"),
                ITEMS.row(2, ".."),
                ITEMS.row(3, ""),
                ITEMS.row(4, null)));
    assertThat(receipt.rejected()).containsOnlyKeys(1, 2, 3);
    assertThat(calls).extracting(Call::path).containsExactly("/items/..%2Fa%20b%3F%241%23%C3%A9");
    assertThatThrownBy(() -> Endpoint.of("PUT", "http://{name}/items"))
        .hasMessageContaining("not in its host");
  }

  @Test
  void pagesAreCutByRowsAndBytesAndCanBeCompressed() {
    run(sending(changes(items(1, 25)), json.pageRows(10)));
    assertThat(calls).extracting(call -> ids(call).size()).containsExactly(10, 10, 5);
    calls.clear();
    run(sending(changes(items(1, 100)), json.pageBytes(1000).gzip()));
    assertThat(calls)
        .hasSizeBetween(3, 5)
        .allMatch(call -> call.body().length() <= 1000)
        .flatMap(JsonTransportTest::ids)
        .isEqualTo(IntStream.rangeClosed(1, 100).boxed().toList());
    assertThat(api.requests.get(3).length).isLessThan(400);
  }

  @Test
  void aRetrySendsOnlyTheFailedRequestWithItsKeyAndFreshHeadersAndClearsOnce() {
    Site source =
        site(Engine.SQLITE, CREATE_ITEMS, "INSERT INTO items VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    AtomicInteger tokens = new AtomicInteger();
    answers = call -> calls.size() == 3 ? null : Relay.Answer.of(calls.size() == 4 ? 503 : 200);
    JsonTransport signed =
        json.pageRows(1)
            .headers(request -> Map.of("Authorization", "token " + tokens.incrementAndGet()));
    run(sending(FullLoad.of(source.table("items")).replacing(), signed).pageSize(2, 1000));
    assertThat(calls)
        .extracting(call -> call.body().contains("\"clear\"") ? 0 : ids(call).get(0))
        .containsExactly(0, 1, 2, 2, 2, 3);
    assertThat(calls.stream().map(Call::key).distinct()).hasSize(4);
    assertThat(calls.subList(2, 5)).extracting(Call::key).containsOnly(calls.get(2).key());
    assertThat(calls).extracting(Call::token).doesNotHaveDuplicates();

    calls.clear();
    answers = call -> Relay.Answer.of(200);
    run(sending(FullLoad.of(source.table("items")), json));
    assertThat(calls).hasSize(1).noneMatch(call -> call.body().contains("clear"));
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 422})
  void aRefusalIsNarrowedToItsRows(int status) {
    List<Integer> taken = refusing(status, call -> ids(call).contains(7) || ids(call).contains(40));
    SyncReport report =
        run(
            sending(
                    changes(items(1, 64)),
                    json.headers(request -> Map.of("Authorization", "Bearer very-secret\n")))
                .continueOnErrors(2));
    assertThat(report.rejects())
        .extracting(reject -> reject.key() + " " + reject.reason())
        .containsExactly(
            "id=7 HTTP " + status + ": no, Bearer ...",
            "id=40 HTTP " + status + ": no, Bearer ...");
    assertThat(taken).hasSize(62).isSorted().doesNotHaveDuplicates();
    assertThat(calls).hasSizeLessThan(25).extracting(Call::key).doesNotHaveDuplicates();
  }

  @Test
  void narrowingStopsWithTheBudget() {
    refusing(400, call -> true);
    assertThatThrownBy(() -> run(sending(changes(items(1, 1000)), json)))
        .hasMessageContaining("[id=1]");
    assertThat(calls).hasSize(11);
  }

  @Test
  void a413ShrinksThePageForGoodAndRejectsOnlyARowThatIsTooLargeAlone() {
    List<Integer> taken = refusing(413, call -> call.body().length() > 2000);
    List<Row> rows = new ArrayList<>(items(1, 300));
    rows.add(100, ITEMS.row(0, "x".repeat(3000)));
    assertThat(run(sending(changes(rows), json).continueOnErrors(1)).rejects())
        .extracting(Reject::key)
        .containsExactly("id=0");
    assertThat(taken).isEqualTo(IntStream.rangeClosed(1, 300).boxed().toList());
    calls.clear();
    run(sending(changes(items(1, 300)), json));
    assertThat(calls).hasSizeLessThan(15).allMatch(call -> call.body().length() <= 2000);
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 403, 404, 409, 302, 207})
  void anyOtherRefusalFailsTheRunAndRejectsNothing(int status) {
    refusing(status, call -> true);
    SyncException failure =
        catchThrowableOfType(
            SyncException.class,
            () ->
                run(
                    sending(
                            changes(items(1, 4)),
                            JsonTransport.to(api.uri().resolve("/hook/secret?key=secret")))
                        .continueOnErrors(9)));
    assertThat(failure).hasMessageContaining("HTTP " + status).hasMessageNotContaining("secret");
    assertThat(failure.report().rejected()).isZero();
    assertThat(calls).hasSize(1);
  }

  @Test
  void retryAfterAndTheRateLimitSetTheWait() {
    List<Long> minutes = new ArrayList<>();
    Dispatch noting =
        new Dispatch() {
          @Override
          public void pause(Duration time) {
            minutes.add(time.plusSeconds(30).toMinutes());
          }
        };
    ChangeBatch batch = batch(1, 0, true, ITEMS.row(1, "a"), ITEMS.row(2, "b"));
    json.pageRows(1).rateLimit(12, Duration.ofHours(1)).send(batch, noting);
    for (String after :
        List.of(
            "120",
            "240.0",
            DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(3)),
            "soon",
            "999999999999")) {
      JsonTransport fresh = JsonTransport.to(api.uri());
      answers = call -> new Relay.Answer(429, Map.of("Retry-After", after), new byte[0]);
      assertThatThrownBy(() -> fresh.send(batch)).isInstanceOf(PassingFault.class);
      answers = call -> Relay.Answer.of(200);
      fresh.send(batch, noting);
    }
    assertThat(minutes).containsExactly(0L, 5L, 2L, 4L, 3L, 0L, 60L);
  }

  @Test
  void theTimeOutCoversTheBodyOfTheAnswer() {
    api.script =
        (request, exchange) -> {
          exchange.sendResponseHeaders(200, 100);
          return new CompletableFuture<Relay.Answer>().get();
        };
    assertThatThrownBy(
            () -> json.timeout(Duration.ofMillis(300)).send(batch(1, 0, true, ITEMS.row(1, "a"))))
        .isInstanceOf(PassingFault.class)
        .hasMessageContaining("timed out");
  }

  @Test
  void unsafeSettingsAreRefusedWithoutShowingASecret() {
    assertThatThrownBy(
            () ->
                json.headers(request -> Map.of("Authorization", "secret\r\nX: y"))
                    .send(batch(1, 0, true, ITEMS.row(1, "a"))))
        .hasMessageContaining("Authorization")
        .hasMessageNotContaining("secret")
        .hasNoCause();
    assertThatThrownBy(
            () ->
                json.client(
                    HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build()))
        .hasMessageContaining("redirects");
    assertThat(calls).isEmpty();
  }

  @Test
  void aDeletionNeverGoesWhereItWouldLookLikeAWrite() {
    for (Endpoint writes :
        List.of(
            Endpoint.of("PUT", api.uri() + "items/{id}"),
            Endpoint.of("POST", api.uri() + "items").body(JsonPage::array))) {
      assertThatThrownBy(() -> run(sending(changes(ITEMS.deletion(1)), JsonTransport.to(writes))))
          .hasMessageContaining("No endpoint takes the operation DELETE");
    }
    assertThat(calls).isEmpty();
    Endpoint byId = Endpoint.of("DELETE", api.uri() + "{id}");
    run(sending(changes(ITEMS.deletion(1)), json.route(Operation.DELETE, byId)));
    assertThat(calls).extracting(Call::path).containsExactly("/1");
  }

  @Test
  void nothingIsClearedForAUrlThatNamesNoColumn() {
    Site source = site(Engine.SQLITE, CREATE_ITEMS, "INSERT INTO items VALUES (1, 'a')");
    JsonTransport typo =
        json.route("items", Operation.WRITE, Endpoint.of("PUT", api.uri() + "items/{di}"));
    assertThatThrownBy(() -> run(sending(FullLoad.of(source.table("items")).replacing(), typo)))
        .hasMessageContaining("named di");
    assertThat(calls).isEmpty();
  }

  @Test
  void anApiThatThrottlesAgainAndAgainStillGetsEachRowOnce() {
    List<Integer> taken = refusing(429, call -> calls.size() % 3 == 0);
    run(sending(changes(items(1, 20)), json.pageRows(1)));
    assertThat(taken).isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
  }

  @Test
  void aConflictWithTheRequestsOwnFirstTryPasses() {
    answers = call -> calls.size() == 1 ? null : Relay.Answer.of(calls.size() == 2 ? 409 : 200);
    assertThat(run(sending(changes(items(1, 2)), json)).written()).isEqualTo(2);
    assertThat(calls).hasSize(3).extracting(Call::key).containsOnly(calls.get(0).key());
  }

  @Test
  void closingLeavesNoThread() {

    run(sending(changes(items(1, 3)), json));
    run(sending(changes(items(1, 3)), batch -> json.send(batch)));
    assertThat(calls).hasSize(2);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().matches("HttpClient.*|driftless-(json|up).*"));
  }
}
