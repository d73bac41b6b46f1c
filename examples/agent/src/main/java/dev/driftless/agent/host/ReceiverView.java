package dev.driftless.agent.host;

import dev.driftless.agent.config.Secrets;
import dev.driftless.transport.HttpReceiver;
import java.net.URI;
import java.util.Optional;

/**
 * How a receiver stands.
 *
 * @param url empty unless it listens
 * @param error without secrets
 */
public record ReceiverView(String name, Optional<URI> url, Optional<String> error) {
  public static ReceiverView of(Hosted<HttpReceiver> hosted, Secrets secrets) {
    return new ReceiverView(
        hosted.name(), hosted.ifOpen().map(HttpReceiver::uri), hosted.failure().map(secrets::hide));
  }

  public Json json() {
    return new Json()
        .put("name", name)
        .put("url", url)
        .put("error", error)
        .put("needsAttention", error.isPresent());
  }
}
