package dev.driftless.faults;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Finds out with plain SQL what the faults have done to a rig, once they and the writers rest. */
final class Inspection {
  private static final Duration LONGEST_RECOVERY = Duration.ofMinutes(4);

  /** About twice what a child has at rest, and far below one for each fault of a soak. */
  private static final int MOST_THREADS = 100;

  private static final int MOST_FILES = 150;

  private final Rig rig;
  private long markersSent;

  Inspection(Rig rig) {
    this.rig = rig;
  }

  /** Lets the pipelines catch up by themselves, and returns all that is wrong then. */
  List<String> findings() throws IOException, InterruptedException {
    // A load may bring the marker, but only a later unit its deletion, which alone stays queued.
    for (int markers = 1; markers >= 0; markers--) {
      List<Scenario> stuck = sendMarkers(markers);
      if (!stuck.isEmpty()) {
        return List.of(stuck + " did not recover in " + LONGEST_RECOVERY);
      }
    }
    rig.links.forEach(Link::reap);
    List<String> findings = new ArrayList<>();
    rig.scenarios.forEach(scenario -> findings.addAll(differences(scenario)));
    findings.addAll(rig.audit.findings());
    findings.addAll(leftInQueues());
    for (Child child : rig.children()) {
      if (child.threads() > MOST_THREADS || child.openFiles() > MOST_FILES) {
        findings.add("Too much is in use: " + usage());
      }
    }
    findings.stream().limit(1000).forEach(rig.journal::note);
    rig.journal.note("inspected");
    return findings;
  }

  /** Gives each table one marker row or none, and returns the scenarios that do not follow. */
  private List<Scenario> sendMarkers(int count) throws InterruptedException {
    long id = - ++markersSent;
    String change =
        count == 1
            ? "INSERT INTO %s (id, version, stamp) VALUES ("
                + id
                + ", 0, "
                + rig.source.flavor.now
                + ")"
            : "DELETE FROM %s WHERE id < 0";
    rig.source.database.execute(
        rig.scenarios.stream().map(change::formatted).toArray(String[]::new));
    List<Scenario> waiting = new ArrayList<>(rig.scenarios);
    long deadline = System.nanoTime() + LONGEST_RECOVERY.toNanos();
    while (!waiting.isEmpty() && deadline - System.nanoTime() > 0) {
      Thread.sleep(200);
      rig.target
          .database
          .query(
              waiting.stream()
                  .map(
                      table ->
                          "SELECT '%s' FROM %<s WHERE id < 0 HAVING count(*) = %s"
                              .formatted(table, count))
                  .collect(joining(" UNION ")))
          .forEach(arrived -> waiting.remove(Scenario.named(arrived.get(0))));
    }
    return waiting;
  }

  private List<String> differences(Scenario table) {
    List<String> added = rig.source.addedColumns(table);
    Set<List<String>> source = rows(rig.source, table, added);
    Set<List<String>> target = rows(rig.target, table, added);
    return Stream.concat(
            source.stream()
                .filter(row -> !target.contains(row))
                .map(row -> table + " has lost " + row),
            target.stream()
                .filter(row -> !source.contains(row))
                .map(row -> table + " should not have " + row))
        .toList();
  }

  private static Set<List<String>> rows(Site site, Scenario table, List<String> added) {
    return new HashSet<>(
        site.database.query(
            "SELECT id, version, amount, note, %s%s FROM %s"
                .formatted(
                    site.flavor.seconds.formatted("stamp"),
                    added.stream().map(column -> ", " + column).collect(joining()),
                    table)));
  }

  private List<String> leftInQueues() {
    return rig
        .source
        .database
        .query(
            "SELECT table_name FROM information_schema.columns WHERE column_name = 'driftless_op'")
        .stream()
        .map(row -> row.get(0))
        .filter(queue -> rig.source.database.count(queue) > 1)
        .map(queue -> "The queue " + queue + " has kept delivered entries")
        .toList();
  }

  /** The threads and open files of each child. */
  String usage() throws IOException {
    StringJoiner usage = new StringJoiner("; ");
    for (Child child : rig.children()) {
      usage.add("%s: %s threads, %s files".formatted(child, child.threads(), child.openFiles()));
    }
    return usage.toString();
  }

  /** Closes the pipelines and the receiver, and returns what they leave behind. */
  List<String> leaks() throws IOException {
    List<String> leaks = new ArrayList<>();
    for (Child child : List.of(rig.hosts.get(1), rig.hosts.get(0), rig.receiver)) {
      String left = child.ask("close");
      if (!left.equals("[]")) {
        leaks.add(child + " has left " + left);
      }
    }
    for (Scenario scenario : rig.scenarios) {
      // Closing may come in the middle of one unit, or before the last few are read.
      if (rig.disk.files(scenario, "/unfinished", ".part") > 1
          || rig.disk.files(scenario, "", ".unit") > 5) {
        leaks.add("The spool of " + scenario + " has kept files");
      }
    }
    return leaks;
  }
}
