package dev.driftless.core.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Orders things that refer to each other, such as tables by their foreign keys. */
public final class Dependencies {
  private Dependencies() {}

  /** Everything that {@code start} leads to. That includes itself only if it is on a cycle. */
  public static <T> Set<T> ancestors(T start, Map<T, Set<T>> parents) {
    Set<T> seen = new HashSet<>();
    Deque<T> open = new ArrayDeque<>(parents.getOrDefault(start, Set.of()));
    while (!open.isEmpty()) {
      T next = open.pop();
      if (seen.add(next)) {
        open.addAll(parents.getOrDefault(next, Set.of()));
      }
    }
    return seen;
  }

  /**
   * The keys of {@code parents} in levels. Each has its parents in earlier levels, but for those
   * that are on a cycle with it, which share its level.
   */
  public static <T> List<List<T>> levels(Map<T, Set<T>> parents) {
    Map<T, Set<T>> before = new LinkedHashMap<>();
    parents.keySet().forEach(node -> before.put(node, ancestors(node, parents)));
    Map<T, Set<T>> all = new HashMap<>();
    before.forEach((node, ancestors) -> all.put(node, Set.copyOf(ancestors)));
    before.forEach(
        (node, ancestors) ->
            ancestors.removeIf(a -> all.getOrDefault(a, Set.of(node)).contains(node)));
    List<List<T>> levels = new ArrayList<>();
    Set<T> placed = new HashSet<>();
    while (!before.isEmpty()) {
      List<T> level =
          before.entrySet().stream()
              .filter(node -> placed.containsAll(node.getValue()))
              .map(Map.Entry::getKey)
              .toList();
      level.forEach(before::remove);
      placed.addAll(level);
      levels.add(level);
    }
    return levels;
  }
}
