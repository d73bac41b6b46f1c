package dev.driftless.agent.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The calls that a section's optional keys stand for. Their values are read at once. The calls are
 * made later, since most of the library's objects need a connected database.
 */
final class Steps<T> {
  private final Section section;
  private final List<UnaryOperator<T>> steps = new ArrayList<>();

  Steps(Section section) {
    this.section = section;
  }

  <V> Steps<T> with(String key, Function<Setting, V> read, BiFunction<T, V, T> call) {
    Optional<Setting> setting = section.get(key);
    setting.ifPresent(present -> add(present, read, call));
    return this;
  }

  /** One call for each entry under a key, which gets the entry's name and value. */
  <V> Steps<T> each(String key, Function<Setting, V> read, EntryCall<T, V> call) {
    for (Setting entry : section.entries(key)) {
      add(entry, read, (target, value) -> call.apply(target, entry.name(), value));
    }
    return this;
  }

  Steps<T> when(String flag, UnaryOperator<T> call) {
    return with(flag, Setting::flag, (target, on) -> on ? call.apply(target) : target);
  }

  private <V> void add(Setting setting, Function<Setting, V> read, BiFunction<T, V, T> call) {
    V value = read.apply(setting);
    steps.add(target -> setting.blame(() -> call.apply(target, value)));
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  T applyTo(T start) {
    T result = start;
    for (UnaryOperator<T> step : steps) {
      result = step.apply(result);
    }
    return result;
  }

  interface EntryCall<T, V> {
    T apply(T target, String name, V value);
  }
}
