package dev.driftless.transport.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.Dispatch;
import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.core.value.Bytes;
import dev.driftless.transport.internal.Addresses;
import dev.driftless.transport.internal.Pace;
import dev.driftless.transport.internal.Rest;
import dev.driftless.transport.internal.Watch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Sends single requests, within the rate limit and the time-out. Thread-safe. */
final class Api {
  private static final int KEPT_OF_ANSWER = 2000;

  /** The text can quote rows, but none of the request's headers. */
  record Answer(int status, String text) {}

  private final JsonSettings settings;
  private final Pace pace;
  private final Rest rest = new Rest();
  private final OwnClient own;

  Api(JsonSettings settings, OwnClient own) {
    this.own = own;
    this.settings = settings;
    this.pace = new Pace(settings.gap);
  }

  /** Throws {@link Dropped}, or another fault, if there is no answer. */
  Answer send(JsonRequest request, byte[] body, Dispatch dispatch) {
    dispatch.pause(pace.reserve(rest.left()));
    // Asked after the wait, during which a token may expire.
    Map<String, String> headers = settings.headers.apply(request);
    Bytes text = new Bytes(0);
    HttpClient client = settings.client != null ? settings.client : own.get();
    ByteArrayInputStream unsent = new ByteArrayInputStream(body);
    CompletableFuture<HttpResponse<Void>> exchange =
        client.sendAsync(
            build(request, unsent, headers),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                part ->
                    part.ifPresent(
                        bytes ->
                            text.put(
                                bytes,
                                0,
                                Math.min(bytes.length, 2 * KEPT_OF_ANSWER - text.size())))));
    try {
      HttpResponse<Void> response = new Watch(settings.timeout).await(exchange);
      if (Rest.isPassing(response.statusCode())) {
        rest.heed(response.headers().firstValue("Retry-After").orElse(null));
      }
      return new Answer(
          response.statusCode(),
          text.size() == 0
              ? ""
              : withoutSecrets(new String(text.array(), 0, text.size(), UTF_8), request, headers));
    } catch (IOException e) {
      SyncException failure = Addresses.unreachable(request.uri(), e);
      boolean dropped =
          failure instanceof PassingFault
              && !(e instanceof SocketTimeoutException)
              && unsent.available() < body.length;
      throw dropped
          ? new Dropped(String.valueOf(failure.getMessage()), unsent.available() == 0)
          : failure;
    } finally {
      exchange.cancel(true);
    }
  }

  private HttpRequest build(
      JsonRequest request, ByteArrayInputStream body, Map<String, String> headers) {
    int length = body.available();
    HttpRequest.Builder http =
        HttpRequest.newBuilder(request.uri())
            .method(
                request.method(),
                length == 0
                    ? BodyPublishers.noBody()
                    : BodyPublishers.fromPublisher(
                        BodyPublishers.ofInputStream(
                            () -> {
                              // A client that answers a challenge sends the body twice.
                              body.reset();
                              return body;
                            }),
                        length));
    http.header("Idempotency-Key", request.idempotencyKey());
    if (length > 0) {
      http.header("Content-Type", "application/json");
      if (settings.gzip) {
        http.header("Content-Encoding", "gzip");
      }
    }
    headers.forEach(
        (name, value) -> {
          try {
            http.setHeader(name, value.strip());
          } catch (IllegalArgumentException e) {
            // The cause quotes the value.
            throw new IllegalArgumentException(
                "The header "
                    + name.replaceFirst("(?s)[^\\w-].*", "...")
                    + " has a name or a value that HTTP or the client does not allow");
          }
        });
    return http.build();
  }

  /** Some servers quote the request that they refuse. */
  private static String withoutSecrets(
      String text, JsonRequest request, Map<String, String> headers) {
    List<String> secrets = new ArrayList<>(headers.values());
    secrets.add(request.uri().getRawPath());
    secrets.add(Objects.requireNonNullElse(request.uri().getRawQuery(), ""));
    String shown = text;
    for (String secret : secrets) {
      for (String word : secret.split("[\\s&=/]+", -1)) {
        shown = word.length() < 8 ? shown : shown.replace(word, "...");
      }
    }
    return Addresses.oneLine(shown);
  }
}
