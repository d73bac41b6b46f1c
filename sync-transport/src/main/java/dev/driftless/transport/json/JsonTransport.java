package dev.driftless.transport.json;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Dispatch;
import dev.driftless.core.PageSize;
import dev.driftless.core.Placement;
import dev.driftless.core.Purpose;
import dev.driftless.core.Receipt;
import dev.driftless.core.TableSchema;
import dev.driftless.core.Transport;
import dev.driftless.transport.internal.Pace;
import dev.driftless.transport.internal.Watch;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Sends rows as JSON to an HTTP API of a third party, in their order and one request at a time.
 *
 * <p>A 400 or 422 is narrowed to its rows, which are rejected. A 413 halves the page. A 408, 429 or
 * 5xx is tried again with the same {@code Idempotency-Key}, after any {@code Retry-After}. Any
 * other refusal fails the run. By default a request has at most 1,000 rows and 1 MiB, is not
 * compressed, and may take 60 s. Thread-safe; it keeps no thread between runs, and needs no
 * closing. Each setting returns a new object.
 */
public final class JsonTransport implements Transport {
  private final JsonSettings settings;
  private final OwnClient client = new OwnClient();
  private final Api api;
  private final Map<Endpoint, Integer> limits = new ConcurrentHashMap<>();

  /** The batch of each pipeline that has met a fault, and may come again. */
  private final Map<String, Delivery> unfinished = new ConcurrentHashMap<>();

  /** The pipelines whose runs hold the client, so that it keeps its connections between batches. */
  private final Set<String> running = ConcurrentHashMap.newKeySet();

  private JsonTransport(JsonSettings settings) {
    this.settings = settings;
    this.api = new Api(settings, client);
  }

  private JsonTransport with(Consumer<JsonSettings> change) {
    JsonSettings copy = settings.copy();
    change.accept(copy);
    return new JsonTransport(copy);
  }

  /** Posts all that has no {@linkplain #route route} to one URL. */
  public static JsonTransport to(URI uri) {
    return to(Endpoint.of("POST", uri.toString()));
  }

  /**
   * Sends all that has no {@linkplain #route route} to one endpoint. One with a body of your own,
   * or a column in its URL, gets only writes, since it could take a deletion for one.
   */
  public static JsonTransport to(Endpoint endpoint) {
    JsonTransport writing = routed().route(Operation.WRITE, endpoint);
    return endpoint.namesOperation()
        ? writing.route(Operation.DELETE, endpoint).route(Operation.CLEAR, endpoint)
        : writing;
  }

  /** A transport with routes alone. A table or operation that has none fails the run. */
  public static JsonTransport routed() {
    return new JsonTransport(new JsonSettings());
  }

  /**
   * Gives one operation of a table its own endpoint. The name is that after the pipeline's rules.
   */
  public JsonTransport route(String table, Operation operation, Endpoint endpoint) {
    JsonSettings.Route route = new JsonSettings.Route(table, operation);
    if (settings.routes.containsKey(route)) {
      throw new IllegalArgumentException(
          "The operation " + operation + " of table " + table + " has a route already");
    }
    return with(copy -> copy.routes.put(route, requireNonNull(endpoint)));
  }

  /** Gives an operation its endpoint for all tables that have no route of their own for it. */
  public JsonTransport route(Operation operation, Endpoint endpoint) {
    return with(copy -> copy.fallbacks.put(operation, requireNonNull(endpoint)));
  }

  /**
   * Gives the headers just before each request, a repeated one included, so tokens can be renewed.
   */
  public JsonTransport headers(Function<JsonRequest, Map<String, String>> function) {
    return with(copy -> copy.headers = requireNonNull(function));
  }

  public JsonTransport gzip() {
    return with(copy -> copy.gzip = true);
  }

  /** The most rows in a request. */
  public JsonTransport pageRows(int rows) {
    return with(copy -> copy.page = new PageSize(rows, copy.page.bytes()));
  }

  /** The most bytes in a body, before compression. A larger row is a request of its own. */
  public JsonTransport pageBytes(int bytes) {
    return with(copy -> copy.page = new PageSize(copy.page.rows(), bytes));
  }

  /** The longest time for a request and its answer, bodies included. */
  public JsonTransport timeout(Duration time) {
    return with(copy -> copy.timeout = Watch.requireTimeout(time));
  }

  /** Spaces requests evenly, so that a period has no more than these. */
  public JsonTransport rateLimit(int requests, Duration period) {
    return with(copy -> copy.gap = Pace.gap(requests, period));
  }

  /** Uses the host's own client, with its proxy and TLS settings. */
  public JsonTransport client(HttpClient hosts) {
    if (hosts.followRedirects() != HttpClient.Redirect.NEVER) {
      throw new IllegalArgumentException(
          "The client must not follow redirects: that can turn a POST into a GET, whose success would lose the rows");
    }
    return with(copy -> copy.client = hosts);
  }

  /** Refuses a table that has no endpoint, before anything is sent or installed. */
  @Override
  public List<Placement> prepare(List<TableSchema> tables, Purpose purpose, Dispatch dispatch) {
    for (TableSchema table : tables) {
      settings
          .endpoint(table.name(), purpose == Purpose.REPLACE ? Operation.CLEAR : Operation.WRITE)
          .url()
          .requireColumns(table);
    }
    return Collections.nCopies(tables.size(), Placement.UNKNOWN);
  }

  @Override
  public Receipt send(ChangeBatch batch) {
    return send(batch, Dispatch.ALONE);
  }

  @Override
  public Receipt send(ChangeBatch batch, Dispatch dispatch) {
    Delivery earlier = unfinished.remove(dispatch.pipeline());
    Delivery delivery =
        earlier != null && earlier.isOf(batch)
            ? earlier
            : new Delivery(batch, dispatch.pipeline(), settings, api, limits);
    holdForRun(dispatch);
    client.hold();
    try {
      return delivery.send(dispatch);
    } catch (RuntimeException e) {
      unfinished.put(dispatch.pipeline(), delivery);
      throw e;
    } finally {
      client.release();
    }
  }

  private void holdForRun(Dispatch dispatch) {
    String pipeline = dispatch.pipeline();
    if (running.add(pipeline)) {
      client.hold();
      dispatch.atEnd(
          () -> {
            unfinished.remove(pipeline);
            running.remove(pipeline);
            client.release();
          });
    }
  }

  @Override
  public String destination() {
    return Stream.concat(settings.fallbacks.values().stream(), settings.routes.values().stream())
        .map(endpoint -> endpoint.url().shown())
        .distinct()
        .collect(joining(", "));
  }
}
