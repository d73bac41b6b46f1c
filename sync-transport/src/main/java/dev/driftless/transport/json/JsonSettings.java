package dev.driftless.transport.json;

import dev.driftless.core.PageSize;
import dev.driftless.core.internal.Names;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a {@link JsonTransport} has been told. It is changed only while it is a fresh copy. */
final class JsonSettings {
  record Route(String table, Operation operation) {}

  final Map<Route, Endpoint> routes = new LinkedHashMap<>();
  final Map<Operation, Endpoint> fallbacks = new EnumMap<>(Operation.class);
  @Nullable HttpClient client;
  Function<JsonRequest, Map<String, String>> headers = request -> Map.of();
  PageSize page = new PageSize(1000, 1 << 20);
  Duration timeout = Duration.ofSeconds(60);
  Duration gap = Duration.ZERO;
  boolean gzip;

  JsonSettings copy() {
    JsonSettings copy = new JsonSettings();
    copy.routes.putAll(routes);
    copy.fallbacks.putAll(fallbacks);
    copy.client = client;
    copy.headers = headers;
    copy.page = page;
    copy.timeout = timeout;
    copy.gap = gap;
    copy.gzip = gzip;
    return copy;
  }

  /** No row is passed over for want of a route. */
  Endpoint endpoint(String table, Operation operation) {
    List<String> routed =
        routes.keySet().stream()
            .filter(route -> route.operation() == operation)
            .map(Route::table)
            .toList();
    Endpoint endpoint =
        Names.match(routed, table, "table with a route")
            .map(name -> routes.get(new Route(name, operation)))
            .orElse(fallbacks.get(operation));
    if (endpoint == null) {
      throw new IllegalArgumentException(
          "No endpoint takes the operation %s of table %s. Add a route%s"
              .formatted(
                  operation, table, operation == Operation.DELETE ? ", or keepDeleted()" : ""));
    }
    return endpoint;
  }
}
