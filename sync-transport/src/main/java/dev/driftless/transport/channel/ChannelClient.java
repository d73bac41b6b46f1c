package dev.driftless.transport.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.transport.internal.Addresses;
import dev.driftless.transport.internal.Rest;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes requests to a {@link ChannelServer}. Each call is one try. Thread-safe; it keeps no thread
 * and needs no closing.
 */
public final class ChannelClient {
  /** A session, which one call uses at a time. */
  private static final class Line {
    UUID session = Envelope.NO_SESSION;
    long number;

    /** Whether the last request was answered. If not, a hello makes it void, and finds out why. */
    boolean sound;
  }

  private final Supplier<URI> address;
  private final Supplier<Caller> caller;
  private final Post post;
  private final Rest rest = new Rest();
  private final Deque<Line> idle = new ConcurrentLinkedDeque<>();

  /** The suppliers are asked at each call, so the address and the key can change. */
  public ChannelClient(Supplier<URI> address, Supplier<Caller> caller, ChannelOptions options) {
    this.address = address;
    this.caller = caller;
    this.post = new Post(options);
  }

  /** What is left of the wait that the server asked for. Until then, calls fail at once. */
  public Duration restFor() {
    return rest.left();
  }

  /**
   * Sends a request and returns its reply.
   *
   * @throws PassingFault if it may work later. The handler may or may not have seen it.
   * @throws SyncException if the server refuses it
   */
  public byte[] call(byte[] request) {
    URI uri = Addresses.require(address.get());
    if (!restFor().isZero()) {
      throw new PassingFault(
          Addresses.shown(uri) + " has asked for a rest of " + restFor().toMillis() + " ms");
    }
    Caller who = caller.get();
    Line line = Objects.requireNonNullElseGet(idle.poll(), Line::new);
    try {
      for (int tries = 0; tries < 3; tries++) {
        if (!line.sound) {
          exchange(uri, who, line, null);
        }
        byte[] reply = exchange(uri, who, line, request);
        if (reply != null) {
          return reply;
        }
      }
      throw new PassingFault(
          Addresses.shown(uri)
              + " keeps forgetting its sessions. Do requests go to several servers in turn?");
    } finally {
      idle.push(line);
    }
  }

  /** Returns null if the server has not looked at the request, and has opened a new session. */
  private byte @Nullable [] exchange(URI uri, Caller who, Line line, byte @Nullable [] request) {
    line.sound = false;
    Envelope envelope =
        Envelope.of(
            who, line.session, ++line.number, request == null ? Envelope.HELLO : request.length);
    Post.Response response = post.send(uri, envelope.request(who.key(), request));
    if (response.status != 200) {
      rest.heed(response.retryAfter);
      throw refusal(Addresses.shown(uri), response.status, request == null ? 0 : request.length);
    }
    byte[] reply = envelope.openReply(who.key(), response.body);
    if (reply == null) {
      throw new PassingFault(
          "The answer of "
              + Addresses.shown(uri)
              + " was not made with the key, or was changed on the way");
    }
    line.sound = true;
    if (reply[0] == Envelope.ANSWER) {
      return Arrays.copyOfRange(reply, 1, reply.length);
    } else if (reply[0] == Envelope.NEW_SESSION && reply.length == 17) {
      line.session = Envelope.sessionAt(reply, 1);
      return null;
    }
    String message =
        Addresses.shown(uri)
            + " says: "
            + Addresses.oneLine(new String(reply, 1, reply.length - 1, UTF_8));
    throw reply[0] == Envelope.PASSING_FAULT
        ? new PassingFault(message)
        : new SyncException(message);
  }

  private static SyncException refusal(String server, int status, int bytes) {
    String text = server + " answered HTTP " + status;
    return switch (status) {
      case 401, 407 -> new SyncException(text + ": a proxy or web server on the way wants a login");
      case 403 -> new SyncException(text + ": it does not know this key");
      case 409 -> new PassingFault(text + ": the request was changed or repeated on the way");
      case 413 ->
          new SyncException(
              text
                  + ": "
                  + bytes
                  + " bytes are too many. Send smaller pages, or raise its maxBytes and the limit of any proxy on the way");
      case 426 ->
          new SyncException(
              text
                  + ": it does not read channel format version "
                  + Envelope.VERSION
                  + ". Upgrade Driftless");
      default ->
          Rest.isPassing(status)
              ? new PassingFault(text)
              : new SyncException(
                  text + (status / 100 == 3 ? ", and redirects are not followed" : ""));
    };
  }
}
