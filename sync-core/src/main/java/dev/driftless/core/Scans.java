package dev.driftless.core;

import java.util.List;
import java.util.function.Consumer;

/** Walks a whole space of a state store. */
final class Scans {
  private Scans() {}

  static void forEach(StateView state, String space, int atOnce, Consumer<StateEntry> action) {
    byte[] after = null;
    while (true) {
      List<StateEntry> entries = state.scan(space, after, atOnce);
      entries.forEach(action);
      if (entries.size() < atOnce) {
        return;
      }
      after = entries.get(atOnce - 1).key();
    }
  }
}
