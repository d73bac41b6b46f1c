package dev.driftless.agent.config;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A mapping with the keys of a {@link Form}. It notes which of them have been read. */
final class Section {
  final Setting at;
  final Form form;
  private final Map<String, Setting> settings = new LinkedHashMap<>();
  private final Set<String> read = new HashSet<>();

  Section(Setting at, Form form, List<Setting> entries) {
    this.at = at;
    this.form = form;
    for (Setting entry : entries) {
      // The file's own keys that start with x- are a place for anchors.
      if (form == Form.FILE && entry.name().startsWith("x-")) {
        continue;
      }
      String key = Spelling.match(entry.name(), form.keys).orElseThrow(() -> unknown(entry));
      if (settings.put(key, new Setting(at.file(), key, entry.line(), entry.node())) != null) {
        throw entry.mistake(key + " is there twice");
      }
    }
    at.file().sections.add(this);
  }

  private Mistake unknown(Setting entry) {
    boolean shown = !form.holdsSecrets() || Spelling.nearest(entry.name(), form.keys).isPresent();
    return entry.mistake(
        (shown && entry.name().matches("[\\w -]+") ? "\"" + entry.name() + "\"" : "This")
            + " is no key of a "
            + Spelling.of(form)
            + ". "
            + Spelling.advice(entry.name(), form.keys));
  }

  Optional<Setting> get(String key) {
    if (!form.keys.contains(key)) {
      throw new AssertionError(form + " has no key " + key);
    }
    read.add(key);
    return Optional.ofNullable(settings.get(key));
  }

  Setting require(String key) {
    return get(key).orElseThrow(() -> at.mistake(at.name() + " needs " + key));
  }

  boolean flag(String key) {
    return get(key).map(Setting::flag).orElse(false);
  }

  List<Setting> entries(String key) {
    return get(key).map(Setting::entries).orElse(List.of());
  }

  /** The one of these keys that it has, if any. */
  Optional<Setting> anyOf(String... keys) {
    List<Setting> present = Stream.of(keys).flatMap(key -> get(key).stream()).toList();
    if (present.size() > 1) {
      throw present
          .get(1)
          .mistake(
              "Give %s or %s, not both".formatted(present.get(0).name(), present.get(1).name()));
    }
    return present.stream().findFirst();
  }

  Setting oneOf(String... keys) {
    return anyOf(keys)
        .orElseThrow(() -> at.mistake(at.name() + " needs one of: " + String.join(", ", keys)));
  }

  Set<String> keys() {
    return settings.keySet();
  }

  /** A key that nothing has read would be passed over without a word. */
  void refuseUnread() {
    settings.forEach(
        (key, setting) -> {
          if (!read.contains(key)) {
            throw setting.mistake(key + " has no effect with the other settings of " + at.name());
          }
        });
  }
}
