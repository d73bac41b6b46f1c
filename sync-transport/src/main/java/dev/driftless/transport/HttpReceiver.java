package dev.driftless.transport;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.channel.ChannelServer;
import dev.driftless.transport.channel.HttpAnswer;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.channel.Listener;
import dev.driftless.transport.internal.Op;
import dev.driftless.transport.internal.push.Intake;
import dev.driftless.transport.internal.spool.Serving;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The far side of an {@link HttpTransport}. It applies the units that senders push, and serves
 * spools to those that pull.
 *
 * <p>No request is taken without a sender's key, and only the exposed tables can be reached. A unit
 * waits in a temporary file until it is whole, and then commits as one, together with a mark by
 * which a repeat is dropped. Rejected rows go back to the sender. Thread-safe; whoever starts it
 * closes it. It does not close its writer's database.
 */
public final class HttpReceiver implements AutoCloseable {
  /** So many requests are decompressed at once, which bounds their memory. */
  private static final int UNPACKED_AT_ONCE = 4;

  private final Senders senders;
  private final Map<String, Serving> spools;
  private final @Nullable Intake intake;
  private final int maxBytes;
  private final Semaphore unpacking = new Semaphore(UNPACKED_AT_ONCE, true);
  private final ChannelServer channel;
  private final @Nullable Listener listener;
  private volatile boolean closed;

  HttpReceiver(
      @Nullable InetSocketAddress address,
      Senders senders,
      @Nullable Intake intake,
      Map<String, Serving> spools,
      ChannelOptions options) {
    this.senders = senders;
    this.intake = intake;
    this.spools = spools;
    this.maxBytes = options.maxBytes();
    this.channel = new ChannelServer(senders::keysOf, this::answer, options);
    this.listener = address == null ? null : Listener.start(address, channel, options);
  }

  /**
   * Starts building a receiver with a web server of its own, for one sender, whose name is the
   * {@link Key#id()}.
   *
   * @param key 32 bytes in base64, as from {@link Key#generate()}
   */
  public static ReceiverBuilder on(InetSocketAddress address, String key) {
    return on(address).sender(Key.parse(key).id(), key);
  }

  /** Like {@link #on(InetSocketAddress, String)}, for senders that are added by name. */
  public static ReceiverBuilder on(InetSocketAddress address) {
    return new ReceiverBuilder(requireNonNull(address));
  }

  /**
   * Starts building a receiver whose requests the host's own web server gives to {@link #handle}.
   */
  public static ReceiverBuilder embedded() {
    return new ReceiverBuilder(null);
  }

  /** Answers the body of a POST. The caller's server must limit the time that reading it takes. */
  public HttpAnswer handle(InputStream body) throws IOException {
    return channel.handle(body);
  }

  private byte[] answer(String keyId, byte[] request) {
    if (closed) {
      throw new PassingFault("The receiver is closed");
    }
    Supplier<byte[]> reply;
    unpacking.acquireUninterruptibly();
    try {
      reply = take(senders.nameOf(keyId), WireReader.open(request, maxBytes));
    } finally {
      unpacking.release();
    }
    return reply.get();
  }

  private Supplier<byte[]> take(String sender, WireReader in) {
    int op = in.nextByte();
    if (op == Op.HEAD || op == Op.FETCH) {
      Serving spool = spools.get(sender);
      if (spool == null) {
        throw new SyncException("The receiver serves no spool to this key");
      }
      byte[] reply = spool.answer(op, in).finishUncompressed();
      return () -> reply;
    } else if (intake == null) {
      throw new SyncException("The receiver takes no pushes, as it has no writer");
    }
    Supplier<WireWriter> reply = intake.take(sender, op, in);
    return () -> reply.get().finish();
  }

  /** Adds a sender that may push, from the next request on. */
  public void addSender(String name, String... keys) {
    senders.add(name, List.of(keys));
  }

  /**
   * Gives a sender these keys in place of those that it has, from the next request on. To rotate a
   * key, give both, change it at the sender, and then give only the new one. No key shuts it out.
   */
  public void setKeys(String sender, String... keys) {
    senders.set(sender, List.of(keys));
  }

  /**
   * Says that a sender's pipeline is gone for good. Until then its tables count as shared, and no
   * other pipeline removes the rows from them that its own source lacks.
   */
  public void retire(String sender, String pipeline) {
    if (intake != null) {
      intake.retire(sender, pipeline);
    }
  }

  /** Where it listens, with the port that it was given if it asked for 0. */
  public InetSocketAddress address() {
    return listener().address();
  }

  /** Where a sender on this machine reaches it. */
  public URI uri() {
    return listener().uri();
  }

  private Listener listener() {
    if (listener == null) {
      throw new IllegalStateException("An embedded receiver has the address of its host's server");
    }
    return listener;
  }

  /**
   * Stops listening. Units that have not committed roll back, and their senders send them again.
   */
  @Override
  public void close() {
    closed = true;
    try (Listener closedLast = listener) {
      if (intake != null) {
        intake.close();
      }
    }
  }
}
