package dev.driftless.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.SyncException;
import dev.driftless.transport.channel.Key;
import java.util.Base64;
import java.util.List;

/**
 * The form in which the registry stores a child's keys: as they are, or sealed with a key that the
 * host keeps outside the database.
 *
 * @param sealing the key that seals, and then earlier ones; or none
 */
record Secrets(List<Key> sealing) {
  private static final String SEALED = "sealed:";

  String write(NodeInfo child, String keys) {
    return sealing.isEmpty()
        ? keys
        : SEALED
            + Base64.getEncoder()
                .encodeToString(sealing.get(0).seal(keys.getBytes(UTF_8), child.globalName()));
  }

  String read(NodeInfo child, String stored) {
    if (!stored.startsWith(SEALED)) {
      return stored;
    }
    byte[] sealed = Base64.getDecoder().decode(stored.substring(SEALED.length()));
    return sealing.stream()
        .flatMap(key -> key.unseal(sealed, child.globalName()).stream())
        .map(keys -> new String(keys, UTF_8))
        .findFirst()
        .orElseThrow(
            () ->
                new SyncException(
                    "The key of %s is sealed, and needs sealKeysWith(...) and the key that sealed it. If that is lost, set the column secret of driftless_node to NULL and register the children again"
                        .formatted(child.globalName())));
  }
}
