package dev.driftless.agent.config;

import dev.driftless.transport.channel.Key;

/** Reads the keys of encrypted channels. */
final class Keys {
  private Keys() {}

  static String one(Setting setting) {
    String key = setting.secret();
    setting.blame(() -> Key.parse(key));
    return key;
  }

  /** One key, or two while the other side changes over. */
  static String[] oneOrTwo(Setting setting) {
    if (setting.items().size() > 2) {
      throw setting.mistake("Give one key, or two while it is being changed");
    }
    return setting.items().stream().map(Keys::one).toArray(String[]::new);
  }
}
