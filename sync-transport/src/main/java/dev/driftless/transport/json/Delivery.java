package dev.driftless.transport.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Dispatch;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Purpose;
import dev.driftless.core.Receipt;
import dev.driftless.core.Reject;
import dev.driftless.core.Rows;
import dev.driftless.core.SyncException;
import dev.driftless.core.UnitResult;
import dev.driftless.core.value.Misfit;
import dev.driftless.transport.internal.Rest;
import dev.driftless.transport.internal.ThisProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one batch takes. It remembers how far it has come, so that after a passing
 * fault only the request that failed is sent again, unchanged. For one thread at a time.
 */
final class Delivery {
  /** Room for what a body has around its rows. */
  private static final int ENVELOPE_BYTES = 128;

  /** Dropped connections shrink pages no further, as they may have any other cause. */
  private static final int LEAST_TOO_LARGE = 64 << 10;

  /** Rows that wait, of which the first are being sent. */
  private static final class Pending {
    final JsonPage rows;
    final Endpoint endpoint;
    int from;

    /** Less than a page, for the halves of a request that was refused. */
    final int maxRows;

    Pending(JsonPage rows, Endpoint endpoint, int maxRows) {
      this.rows = rows;
      this.endpoint = endpoint;
      this.maxRows = maxRows;
    }
  }

  private static final class Made {
    final JsonPage page;
    final URI uri;
    final byte[] body;
    final int plainBytes;
    int tries;
    int drops;

    /** How many of its tries ended before the whole body had left. */
    int cuts;

    Made(JsonPage page, URI uri, byte[] body, int plainBytes) {
      this.page = page;
      this.uri = uri;
      this.body = body;
      this.plainBytes = plainBytes;
    }
  }

  private final ChangeBatch batch;
  private final String name;
  private final JsonSettings settings;
  private final Api api;

  /** The most bytes that each endpoint has been found to take. */
  private final Map<Endpoint, Integer> limits;

  private final Deque<Pending> pending = new ArrayDeque<>();
  private final Map<Integer, String> rejected = new TreeMap<>();
  private @Nullable Made unanswered;

  Delivery(
      ChangeBatch batch,
      String pipeline,
      JsonSettings settings,
      Api api,
      Map<Endpoint, Integer> limits) {
    this.batch = batch;
    this.name =
        String.join(
            "\n", ThisProcess.ID, pipeline, batch.stream(), batch.epoch() + " " + batch.sequence());
    this.settings = settings;
    this.api = api;
    this.limits = limits;
    Rows rows = batch.rows();
    JsonRows json = new JsonRows(rows);
    rejected.putAll(json.misfits());
    if (batch.purpose() == Purpose.REPLACE && batch.startsTable()) {
      // Nothing is cleared that could not be filled again.
      settings.endpoint(rows.schema().name(), Operation.WRITE).url().requireColumns(rows.schema());
      add(json, Operation.CLEAR, new int[0]);
    }
    int[] order =
        IntStream.range(0, rows.count()).filter(row -> !rejected.containsKey(row)).toArray();
    if (batch.netChanges()) {
      // Their order means nothing. Deletions go first, as they may free a unique value.
      order =
          IntStream.concat(
                  IntStream.of(order).filter(rows::isDeletion),
                  IntStream.of(order).filter(row -> !rows.isDeletion(row)))
              .toArray();
    }
    for (int from = 0, to = 0; from < order.length; from = to) {
      while (to < order.length && rows.isDeletion(order[to]) == rows.isDeletion(order[from])) {
        to++;
      }
      add(
          json,
          rows.isDeletion(order[from]) ? Operation.DELETE : Operation.WRITE,
          Arrays.copyOfRange(order, from, to));
    }
  }

  private void add(JsonRows json, Operation operation, int[] positions) {
    Endpoint endpoint = settings.endpoint(batch.schema().name(), operation);
    if (operation == Operation.CLEAR && endpoint.url().isPerRow()) {
      throw new IllegalArgumentException(
          "The URL that clears " + batch.schema().name() + " cannot name a column");
    }
    pending.add(
        new Pending(
            new JsonPage(json, operation, positions),
            endpoint,
            endpoint.url().isPerRow() ? 1 : settings.page.rows()));
  }

  /** A resend has the very same page. */
  boolean isOf(ChangeBatch other) {
    return batch.equals(other);
  }

  Receipt send(Dispatch dispatch) {
    while (!pending.isEmpty() && rejected.size() <= dispatch.tolerated()) {
      step(pending.element(), dispatch);
      dispatch.progressed();
    }
    if (!pending.isEmpty()) {
      // Narrowing the rest would cost requests, for a run that fails anyway.
      Rows rows = batch.rows();
      List<Reject> rejects = new ArrayList<>();
      rejected.forEach(
          (row, why) ->
              rejects.add(
                  new Reject(
                      rows.get(row),
                      rows.get(row).describe(rows.schema().keyPositions()),
                      "",
                      "",
                      why,
                      true)));
      return Receipt.of(new UnitResult(false, 0, 0, rejects, List.of()));
    }
    Receipt receipt = Receipt.accepted();
    for (Map.Entry<Integer, String> reject : rejected.entrySet()) {
      receipt = receipt.reject(reject.getKey(), reject.getValue());
    }
    return receipt;
  }

  private void step(Pending next, Dispatch dispatch) {
    Made made;
    try {
      made = unanswered != null ? unanswered : make(next);
    } catch (Misfit e) {
      rejected.put(next.rows.position(next.from), e.reason());
      advance(next, 1);
      return;
    }
    unanswered = made;
    JsonPage page = made.page;
    JsonRequest request =
        new JsonRequest(
            page.table(),
            page.operation(),
            next.endpoint.method(),
            made.uri,
            ByteBuffer.wrap(made.body).asReadOnlyBuffer(),
            keyOf(page));
    Api.Answer answer = exchange(request, made, next.endpoint, dispatch);
    int status = answer.status();
    boolean aboutRows = (status == 400 || status == 422 || status == 413) && page.count() > 0;
    if (!next.endpoint.isSuccess(status) && !aboutRows) {
      throw failure(request, status, made.tries > 1);
    }
    unanswered = null;
    advance(next, page.count());
    if (next.endpoint.isSuccess(status)) {
      return;
    } else if (page.count() == 1) {
      rejected.put(
          page.position(0),
          "HTTP " + status + (answer.text().isEmpty() ? "" : ": " + answer.text()));
      return;
    } else if (status == 413) {
      limits.merge(next.endpoint, made.plainBytes / 2, Math::min);
    }
    pending.push(new Pending(page, next.endpoint, (page.count() + 1) / 2));
  }

  /**
   * Some servers refuse a large request by closing the connection. If the API never had all of it,
   * that counts as a 413. Otherwise it must keep its key, and only later requests are smaller.
   */
  private Api.Answer exchange(
      JsonRequest request, Made made, Endpoint endpoint, Dispatch dispatch) {
    made.tries++;
    try {
      return api.send(request, made.body, dispatch);
    } catch (Dropped e) {
      made.drops++;
      made.cuts += e.whole ? 0 : 1;
      String message = String.valueOf(e.getMessage());
      if (made.drops < 2 || made.plainBytes <= LEAST_TOO_LARGE) {
        throw new PassingFault(message);
      } else if (made.cuts == made.tries && made.page.count() > 1) {
        return new Api.Answer(413, "");
      }
      int smaller = made.plainBytes >> Math.min(made.drops - 1, 30);
      limits.merge(endpoint, Math.max(smaller, LEAST_TOO_LARGE), Math::min);
      throw new PassingFault(
          "%s. If %s bytes are too many for the API, lower pageBytes"
              .formatted(message, made.plainBytes));
    }
  }

  private String keyOf(JsonPage page) {
    String rows = page.count() == 0 ? "" : page.position(0) + "+" + page.count();
    return UUID.nameUUIDFromBytes((name + " " + page.operation() + rows).getBytes(UTF_8))
        .toString();
  }

  private void advance(Pending next, int rows) {
    next.from += rows;
    if (next.from == next.rows.count()) {
      pending.remove();
    }
  }

  private Made make(Pending next) {
    int limit = limits.getOrDefault(next.endpoint, settings.page.bytes());
    for (int count = next.rows.fitting(next.from, next.maxRows, limit - ENVELOPE_BYTES);
        ;
        count = (count + 1) / 2) {
      JsonPage page = next.rows.slice(next.from, next.from + count);
      URI uri = next.endpoint.url().of(page);
      byte[] body = next.endpoint.bodyOf(page);
      if (body.length <= limit || count <= 1) {
        return new Made(
            page, uri, settings.gzip && body.length > 0 ? gzip(body) : body, body.length);
      }
    }
  }

  private static byte[] gzip(byte[] body) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream(body.length / 4);
    try (OutputStream out = new FastGzip(packed)) {
      out.write(body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  private static final class FastGzip extends GZIPOutputStream {
    FastGzip(OutputStream out) throws IOException {
      super(out, 16 << 10);
      def.setLevel(1);
    }
  }

  /** The answer's text is left out, as it can quote rows. */
  private static SyncException failure(JsonRequest request, int status, boolean repeated) {
    String text = request + " was answered with HTTP " + status;
    // An API that is still at work on the first try of an idempotency key answers 409.
    if (Rest.isPassing(status) || (status == 409 && repeated)) {
      return new PassingFault(text);
    }
    return new SyncException(
        text
            + switch (status) {
              case 401, 403 -> ". Check the credentials that headers(...) gives";
              case 207 ->
                  ", which may hide rows that failed. If it cannot, add accepting(207) to the endpoint";
              default ->
                  status / 100 == 3
                      ? ", and redirects are not followed"
                      : ". If that means success, add accepting(" + status + ") to the endpoint";
            });
  }
}
