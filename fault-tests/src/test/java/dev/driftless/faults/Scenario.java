package dev.driftless.faults;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One detector on one route. Its pipeline, its source table and its target table have its name. */
record Scenario(Detector detector, Route route) {
  static final List<Scenario> ALL =
      Stream.of(Detector.values())
          .flatMap(detector -> Stream.of(Route.values()).map(way -> new Scenario(detector, way)))
          .toList();

  enum Detector {
    FULL,
    WATERMARK,
    QUEUE,
    HASHES
  }

  enum Route {
    DATABASE,
    HTTP,
    /** Into a spool, from which a second pipeline writes to the target. */
    SPOOL
  }

  static Scenario named(String name) {
    return ALL.stream()
        .filter(scenario -> scenario.toString().equals(name))
        .findAny()
        .orElseThrow();
  }

  /** The database that has its lease and its checkpoints. */
  Side home() {
    return route == Route.DATABASE ? Side.TARGET : Side.SOURCE;
  }

  boolean commitsInSource() {
    return home() == Side.SOURCE || detector == Detector.QUEUE;
  }

  @Override
  public String toString() {
    return (detector + "_" + route).toLowerCase(Locale.ROOT);
  }
}
