package dev.driftless.transport.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.driftless.core.value.Bytes;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A method, a URL and the way to make a body. Immutable.
 *
 * <p>By default the body is {@code {"table":"orders","operation":"write","rows":[...]}}. A URL with
 * a {@code {column}} gets a request for each row, whose body is the row's object, or none if the
 * method is {@code DELETE}.
 */
public final class Endpoint {
  private final String method;
  private final UrlTemplate url;
  private final @Nullable Function<JsonPage, String> body;
  private final Set<Integer> accepted;

  private Endpoint(
      String method,
      UrlTemplate url,
      @Nullable Function<JsonPage, String> body,
      Set<Integer> accepted) {
    this.method = method;
    this.url = url;
    this.body = body;
    this.accepted = accepted;
  }

  /** An endpoint such as {@code of("PUT", "https://example.com/orders/{id}")}. */
  public static Endpoint of(String method, String url) {
    String exact = method.strip().toUpperCase(Locale.ROOT);
    if (!List.of("POST", "PUT", "PATCH", "DELETE").contains(exact)) {
      throw new IllegalArgumentException("The method is POST, PUT, PATCH or DELETE");
    }
    return new Endpoint(exact, new UrlTemplate(url), null, Set.of());
  }

  /**
   * Makes each body, as in {@code page -> "{\"items\":" + page.array() + "}"}. Empty text is no
   * body.
   */
  public Endpoint body(Function<JsonPage, String> function) {
    return new Endpoint(method, url, requireNonNull(function), accepted);
  }

  /** Takes more statuses for success, such as 404 for a deletion that is sent again. */
  public Endpoint accepting(Integer... statuses) {
    return new Endpoint(method, url, body, Set.copyOf(List.of(statuses)));
  }

  String method() {
    return method;
  }

  UrlTemplate url() {
    return url;
  }

  /** Whether its body says what is to be done with the rows. */
  boolean namesOperation() {
    return body == null && !url.isPerRow();
  }

  /** A 207 may hide rows that failed. */
  boolean isSuccess(int status) {
    return accepted.contains(status) || (status / 100 == 2 && status != 207);
  }

  byte[] bodyOf(JsonPage page) {
    if (body != null) {
      return requireNonNull(body.apply(page), "The body function returned null").getBytes(UTF_8);
    } else if (!url.isPerRow()) {
      return page.envelope();
    }
    return method.equals("DELETE") ? new byte[0] : page.putObjects(new Bytes(256)).toArray();
  }
}
