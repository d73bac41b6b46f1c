package dev.driftless.jdbc.values;

import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A source and a target of each flavor, opened on first use and shared by the tests of a class. */
final class Sites {
  private final Map<Flavor, Site> sources = new EnumMap<>(Flavor.class);
  private final Map<Flavor, Site> targets = new EnumMap<>(Flavor.class);
  private int tables;

  Site source(Flavor flavor) {
    return sources.computeIfAbsent(flavor, Site::new);
  }

  Site target(Flavor flavor) {
    return targets.computeIfAbsent(flavor, Site::new);
  }

  String newTableName() {
    return "t" + tables++;
  }

  void close() throws SQLException {
    for (Map<Flavor, Site> sites : List.of(sources, targets)) {
      for (Site site : sites.values()) {
        site.close();
      }
      sites.clear();
    }
  }
}
