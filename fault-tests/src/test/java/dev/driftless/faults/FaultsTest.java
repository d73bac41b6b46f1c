package dev.driftless.faults;

import static dev.driftless.faults.Flavor.MARIADB;
import static dev.driftless.faults.Flavor.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.faults.Storm.Card;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The short form of {@link SoakTest}. It tries until each of its faults has hit. */
@Execution(ExecutionMode.CONCURRENT)
class FaultsTest {
  @TempDir Path folder;

  @Test
  void nothingGoesWrongFromPostgreSqlToMariaDb() throws Exception {
    assertSurvives(
        POSTGRESQL,
        MARIADB,
        card(Fault.SET_BACK_HOST_CLOCK, "queue_http"),
        card(Fault.KILL_TARGET_SERVER, "watermark_database"),
        card(Fault.FREEZE_HOST_PAST_LEASE, "queue_http"),
        card(Fault.FILL_SPOOL_DISK, "full_spool"),
        card(Fault.KILL_RECEIVER, "queue_http"),
        card(Fault.CUT_HTTP, "queue_http"),
        card(Fault.HANG_HTTP, "queue_http"),
        card(Fault.CUT_AFTER_COMMIT, "watermark_database"),
        card(Fault.DEADLOCK, "full_spool"),
        card(Fault.CUT_BEFORE_COMMIT, "full_spool"));
  }

  @Test
  void nothingGoesWrongFromMariaDbToPostgreSql() throws Exception {
    assertSurvives(
        MARIADB,
        POSTGRESQL,
        card(Fault.SET_BACK_SERVER_CLOCK, "queue_database"),
        card(Fault.EXHAUST_POOL, "queue_database"),
        card(Fault.KILL_SOURCE_SERVER, "queue_database"),
        card(Fault.CHANGE_SCHEMA, "hashes_http"),
        card(Fault.KILL_HOST, "hashes_http"),
        card(Fault.CUT_WHILE_WRITING, "queue_database"),
        card(Fault.HANG_AFTER_COMMIT, "queue_database"),
        card(Fault.LOCK_TIMEOUT, "hashes_http"),
        card(Fault.HANG_BEFORE_COMMIT, "hashes_spool"));
  }

  @Test
  void brokenAcknowledgementsAreCaught() throws Exception {
    List<Scenario> scenarios =
        List.of(Scenario.named("queue_http"), Scenario.named("queue_database"));
    try (Rig rig = new Rig("broken", scenarios)) {
      rig.start(POSTGRESQL, MARIADB, BrokenHost.class, folder);
      Inspection inspection = new Inspection(rig);
      List<String> findings = new ArrayList<>(inspection.findings());
      Storm storm = new Storm(rig, 1);
      Predicate<String> loss = finding -> finding.startsWith("queue_http has lost");
      int rounds = 0;
      do {
        // A later write can make up for a lost one.
        storm.playOnce(List.of(card(Fault.KILL_RECEIVER, "queue_http")));
        findings.addAll(inspection.findings());
      } while (findings.stream().noneMatch(loss) && ++rounds < 20);

      assertThat(findings)
          .anyMatch(loss)
          .anyMatch(finding -> finding.matches("queue_database row \\d+ was applied twice"))
          .anyMatch(finding -> finding.endsWith("has kept delivered entries"));
    }
  }

  private static Card card(Fault fault, String scenario) {
    return new Card(fault, Scenario.named(scenario));
  }

  private void assertSurvives(Flavor from, Flavor to, Card... cards) throws Exception {
    List<Scenario> scenarios = Stream.of(cards).map(Card::scenario).distinct().toList();
    try (Rig rig = new Rig("short-from-" + from, scenarios)) {
      rig.start(from, to, Host.class, folder);
      Inspection inspection = new Inspection(rig);
      assertThat(inspection.findings()).as("%s", rig.journal).isEmpty();
      Storm storm = new Storm(rig, 1);

      storm.playOnce(List.of(cards));

      assertThat(storm.hits).as("%s", rig.journal).containsKeys(cards);
      assertThat(inspection.findings()).as("%s", rig.journal).isEmpty();
      assertThat(inspection.leaks()).as("%s", rig.journal).isEmpty();
    }
  }
}
