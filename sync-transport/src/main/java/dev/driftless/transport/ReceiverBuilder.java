package dev.driftless.transport;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.BatchWriter;
import dev.driftless.core.internal.Names;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.internal.Exposure;
import dev.driftless.transport.internal.push.Intake;
import dev.driftless.transport.internal.spool.Serving;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Builds an {@link HttpReceiver}. It needs a sender, tables, and a writer or a spool. For one
 * thread.
 */
public final class ReceiverBuilder {
  private final @Nullable InetSocketAddress address;
  private final Map<String, List<String>> keys = new LinkedHashMap<>();
  private final List<String> tables = new ArrayList<>();
  private final Map<String, Spool> spools = new HashMap<>();
  private @Nullable BatchWriter writer;
  private ChannelOptions options = ChannelOptions.DEFAULT;
  private long maxUnitBytes = 64L << 30;

  ReceiverBuilder(@Nullable InetSocketAddress address) {
    this.address = address;
  }

  /** Adds a sender, with each key that it may use. What is stored about it goes by its name. */
  public ReceiverBuilder sender(String name, String... senderKeys) {
    Stream.of(senderKeys).forEach(Key::parse);
    if (senderKeys.length == 0 || keys.putIfAbsent(name, List.of(senderKeys)) != null) {
      throw new IllegalArgumentException("Add each sender once, with at least one key");
    }
    return this;
  }

  /** Exposes tables. No other can be written, created or pulled. */
  public ReceiverBuilder tables(String... names) {
    tables.addAll(new Exposure(List.of(names)).tables());
    return this;
  }

  /** Where pushed rows go. */
  public ReceiverBuilder into(BatchWriter destination) {
    writer = requireNonNull(destination);
    return this;
  }

  /** Lets the only sender pull a spool. */
  public ReceiverBuilder serving(Spool spool) {
    if (keys.size() != 1) {
      throw new IllegalStateException(
          "A spool has one reader. Name it with serving(sender, spool)");
    }
    return serving(keys.keySet().iterator().next(), spool);
  }

  /** Lets a sender pull a spool, which nothing else may read. */
  public ReceiverBuilder serving(String sender, Spool spool) {
    String name = Names.require(keys.keySet(), sender, "sender");
    if (spools.containsKey(name)
        || spools.values().stream()
            .anyMatch(other -> other.destination().equals(spool.destination()))) {
      throw new IllegalArgumentException("A spool has one reader, and a sender one spool");
    }
    spools.put(name, spool);
    return this;
  }

  /** Serves HTTPS, with the certificate of this context. */
  public ReceiverBuilder tls(SSLContext context) {
    options = options.tls(context);
    return this;
  }

  /**
   * The longest wait for a request's headers, and for each 64 KiB of a body. The default is 60 s.
   */
  public ReceiverBuilder timeout(Duration time) {
    options = options.timeout(time);
    return this;
  }

  /** The largest request, before and after decompression. The default is 64 MiB. */
  public ReceiverBuilder maxBytes(int bytes) {
    options = options.maxBytes(bytes);
    return this;
  }

  /** The largest unit after compression, which waits in a temporary file. The default is 64 GiB. */
  public ReceiverBuilder maxUnitBytes(long bytes) {
    if (bytes < 1 << 20) {
      throw new IllegalArgumentException("maxUnitBytes must be at least 1 MiB, not " + bytes);
    }
    maxUnitBytes = bytes;
    return this;
  }

  public HttpReceiver start() {
    String missing =
        keys.isEmpty()
            ? "sender(...)"
            : tables.isEmpty()
                ? "tables(...)"
                : writer == null && spools.isEmpty() ? "into(...) or serving(...)" : null;
    if (missing != null) {
      throw new IllegalStateException("A receiver needs " + missing);
    } else if (address == null && options.tls() != null) {
      throw new IllegalStateException(
          "TLS for an embedded receiver is the business of its host's server");
    }
    Senders senders = new Senders();
    keys.forEach(senders::add);
    Exposure exposure = new Exposure(tables);
    Map<String, Serving> served = new HashMap<>();
    spools.forEach(
        (sender, spool) -> served.put(sender, new Serving(spool.feed(spools.size()), exposure)));
    return new HttpReceiver(
        address,
        senders,
        writer == null ? null : new Intake(writer, exposure, options.maxBytes(), maxUnitBytes),
        served,
        options);
  }
}
