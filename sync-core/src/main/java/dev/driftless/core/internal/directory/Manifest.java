package dev.driftless.core.internal.directory;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A pipeline's committed state, by space. Immutable. */
record Manifest(Map<String, Layers> spaces) {
  static final Manifest EMPTY = new Manifest(Map.of());

  Layers space(String name) {
    Layers layers = spaces.get(name);
    return layers != null ? layers : new Layers(true, List.of());
  }

  List<Run> runs() {
    return Layers.runsOf(spaces.values());
  }

  Manifest with(Map<String, Layers> changes, Scratch scratch, int budget) {
    Map<String, Layers> next = new TreeMap<>();
    // Spilling may change a space that the transaction did not, so those are copied as well.
    Layers unchanged = new Layers(false, List.of());
    spaces.forEach((name, layers) -> next.put(name, layers.with(unchanged, scratch)));
    changes.forEach((name, changed) -> next.put(name, space(name).with(changed, scratch)));
    Layers.spill(next.values(), budget, scratch);
    next.values().removeIf(Layers::isEmpty);
    return new Manifest(next);
  }
}
