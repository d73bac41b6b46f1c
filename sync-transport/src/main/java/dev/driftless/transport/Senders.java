package dev.driftless.transport;

import dev.driftless.core.SyncException;
import dev.driftless.core.internal.Names;
import dev.driftless.transport.channel.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The senders that a receiver knows, each by its keys. Thread-safe. */
final class Senders {
  private record Entry(String sender, Key key) {}

  private final Set<String> names = new TreeSet<>();

  /** By the id of each key. */
  private volatile Map<String, Entry> entries = Map.of();

  synchronized void add(String sender, List<String> keys) {
    if (names.contains(sender)) {
      throw new IllegalArgumentException("There is a sender named " + sender + " already");
    }
    put(sender, keys);
    names.add(sender);
  }

  /** Puts keys in place of those that a sender has. */
  synchronized void set(String sender, List<String> keys) {
    put(Names.require(names, sender, "sender"), keys);
  }

  private void put(String sender, List<String> keys) {
    Map<String, Entry> changed = new HashMap<>(entries);
    changed.values().removeIf(entry -> entry.sender().equals(sender));
    for (String text : keys) {
      Key key = Key.parse(text);
      Entry other = changed.put(key.id(), new Entry(sender, key));
      if (other != null && !other.sender().equals(sender)) {
        throw new IllegalArgumentException(
            "The senders %s and %s have the same key, so they could not be told apart"
                .formatted(other.sender(), sender));
      }
    }
    entries = changed;
  }

  List<Key> keysOf(String keyId) {
    Entry entry = entries.get(keyId);
    return entry == null ? List.of() : List.of(entry.key());
  }

  String nameOf(String keyId) {
    Entry entry = entries.get(keyId);
    if (entry == null) {
      throw new SyncException("The key has been withdrawn");
    }
    return entry.sender();
  }
}
