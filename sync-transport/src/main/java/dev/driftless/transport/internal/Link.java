package dev.driftless.transport.internal;

import dev.driftless.transport.channel.ChannelClient;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.wire.WireReader;
import java.time.Duration;
import java.util.function.Consumer;

/** A channel to a receiver that keeps to a rate limit and to {@code Retry-After}. Thread-safe. */
public record Link(ChannelClient client, Pace pace, ChannelOptions options) {

  public WireReader call(byte[] request, Consumer<Duration> pause) {
    pause.accept(pace.reserve(client.restFor()));
    return callAtOnce(request);
  }

  public WireReader callAtOnce(byte[] request) {
    return WireReader.open(client.call(request), options.maxBytes());
  }
}
