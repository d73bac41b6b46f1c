package dev.driftless.testkit;

import java.util.EnumMap;
import java.util.Map;

/** The one server of each kind that this JVM's tests share. */
final class SharedServers {
  private static final Map<Engine, Server> RUNNING = new EnumMap<>(Engine.class);
  private static final Map<Engine, RuntimeException> FAILED = new EnumMap<>(Engine.class);

  private SharedServers() {}

  static synchronized Server of(Engine engine) {
    // Without this, every test would wait for the same start-up to fail again.
    RuntimeException failure = FAILED.get(engine);
    if (failure != null) {
      throw failure;
    }
    try {
      return RUNNING.computeIfAbsent(engine, Server::startForTests);
    } catch (RuntimeException e) {
      FAILED.put(engine, e);
      throw e;
    }
  }
}
