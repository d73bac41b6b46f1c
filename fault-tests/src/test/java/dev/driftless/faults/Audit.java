package dev.driftless.faults;

import dev.driftless.faults.Scenario.Detector;
import dev.driftless.faults.Scenario.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Triggers in the target that log each write. They also pass two gates, which are rows that a rival
 * transaction can lock.
 */
final class Audit {
  private final Site target;
  private final Map<String, Long> versions = new HashMap<>();
  private final Set<Scenario> resending = ConcurrentHashMap.newKeySet();
  private long read;

  Audit(Site target, List<Scenario> scenarios) {
    this.target = target;
    List<String> sql = new ArrayList<>();
    sql.add("CREATE TABLE audit (seq serial PRIMARY KEY, name text, id bigint, version bigint)");
    sql.add("CREATE TABLE gates (name varchar(40) PRIMARY KEY, passed int)");
    for (Scenario table : scenarios) {
      sql.add("INSERT INTO gates VALUES ('%s 1', 0), ('%<s 2', 0)".formatted(table));
      for (String event : List.of("INSERT", "UPDATE", "DELETE")) {
        sql.addAll(
            target.flavor.trigger(table + "_" + event, event, "" + table, body(table, event)));
      }
    }
    target.database.execute(sql.toArray(String[]::new));
    // A first load that is resumed sends some rows again.
    resending.addAll(scenarios);
  }

  /** A deletion is logged as the version after the row's last. */
  private static String body(Scenario table, String event) {
    String row = event.equals("DELETE") ? "OLD.id, 2 * OLD.version + 1" : "NEW.id, 2 * NEW.version";
    // A full load sends every row in each run.
    boolean everyRow = table.detector() == Detector.FULL && event.equals("UPDATE");
    return "IF %s THEN %s; %s; INSERT INTO audit (name, id, version) VALUES ('%s', %s); END IF;"
        .formatted(
            everyRow ? "NEW.version <> OLD.version" : "TRUE",
            gate(table, 1),
            gate(table, 2),
            table,
            row);
  }

  static String gate(Scenario scenario, int number) {
    return "UPDATE gates SET passed = 1 WHERE name = '%s %s'".formatted(scenario, number);
  }

  /** Notes a cause for which, as the docs say, all rows are sent again. */
  void expectResend(Scenario scenario) {
    resending.add(scenario);
  }

  /**
   * Judges the writes since the last call. None may go back behind another. Into a database none
   * may come twice, while a transport may repeat a row's latest version.
   */
  List<String> findings() {
    List<String> findings = new ArrayList<>();
    for (List<String> write :
        target.database.query(
            "SELECT seq, name, id, version FROM audit WHERE seq > " + read + " ORDER BY seq")) {
      read = Long.parseLong(write.get(0));
      Scenario scenario = Scenario.named(write.get(1));
      String row = scenario + " row " + write.get(2);
      long version = Long.parseLong(write.get(3));
      long before = versions.getOrDefault(row, -1L);
      versions.put(row, Math.max(before, version));
      if (version < before) {
        findings.add(row + " went back from version " + before / 2 + " to " + version / 2);
      } else if (version == before
          && scenario.route() == Route.DATABASE
          && !resending.contains(scenario)) {
        findings.add(row + " was applied twice");
      }
    }
    resending.clear();
    return findings;
  }
}
