package dev.driftless.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.core.Pipeline;
import dev.driftless.core.Reject;
import dev.driftless.core.SyncReport;
import dev.driftless.transport.HttpReceiver;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Goes on from what version 1 has left in a source and a target. */
class DatabaseFixturesTest {
  private final Host host = Host.restoredFrom(Fixtures.V1);

  @AfterEach
  void close() {
    host.close();
  }

  private void assertAlike(String table) {
    String query = "SELECT id, v FROM " + table + " ORDER BY id";
    assertThat(host.target.rows(query)).isEqualTo(host.source.rows(query));
  }

  @ParameterizedTest
  @ValueSource(strings = {"watermark", "hashes", "columns"})
  void onlyWhatIsNewIsSent(String name) {
    host.source.execute("INSERT INTO " + name + " (id, v) VALUES (3, 'new')");
    assertThat(Host.run(host.pipeline(name)).written()).isOne();
    assertAlike(name);
  }

  @Test
  void aQueueHasItsEntriesItsTriggersAndItsReject() {
    host.source.execute("INSERT INTO queue VALUES (4, 'new')");
    host.target.execute("ALTER TABLE queue DROP CONSTRAINT good");
    try (Pipeline queue = host.pipeline("queue").build()) {
      assertThat(queue.runOnce().written()).isEqualTo(2);
      assertThat(queue.rejects()).extracting(Reject::key).containsExactly("ID=2");
      queue.replayRejects();
    }
    assertAlike("queue");
  }

  @Test
  void deliveredKeysAreKnown() {
    host.source.execute("TRUNCATE TABLE queue");
    host.target.execute("INSERT INTO queue VALUES (9, 'other')");
    Host.run(host.pipeline("queue"));
    assertThat(host.target.rows("SELECT id FROM queue")).containsExactly("9");
  }

  @Test
  void aProbeAPauseAndAScheduleAreRemembered() {
    assertThat(Host.run(host.pipeline("probe")).outcome()).isEqualTo(SyncReport.Outcome.UNCHANGED);
    assertThat(Host.run(host.pipeline("paused")).outcome()).isEqualTo(SyncReport.Outcome.PAUSED);
    try (Pipeline scheduled = host.pipeline("schedule").build()) {
      scheduled.start();
      Instant tomorrow = Instant.now().plus(1, ChronoUnit.DAYS);
      await().until(() -> scheduled.status().nextRun().filter(tomorrow::isBefore).isPresent());
      assertThat(scheduled.rowsSent()).isZero();
    }
  }

  @Test
  void aReplacementResumesWithItsStagedPages() {
    assertThat(Host.run(host.pipeline("load")).resumed()).isTrue();
    assertAlike("load");
  }

  @Test
  void aTwoWaySyncHasItsBaselineAndItsConflict() {
    assertThat(host.twoWay().conflicts())
        .singleElement()
        .satisfies(
            conflict -> assertThat(conflict.loser().orElseThrow().get("v")).isEqualTo("loser"));
    host.target.execute("DELETE FROM twoway WHERE id = 2");
    host.twoWay().run();
    assertThat(host.source.rows("SELECT id FROM twoway")).containsExactly("1");
  }

  @Test
  void aReceiverKnowsTheUnitThatItHasApplied() {
    push();
    assertThat(host.target.rows("SELECT * FROM items")).containsExactly("1 a");
  }

  private void push() {
    try (HttpReceiver receiver = host.receiver()) {
      assertThat(Samples.push(receiver.uri()).nextByte()).as("done").isEqualTo(3);
    }
  }

  private void use(String name) {
    switch (name) {
      case "receiver" -> push();
      case "twoway" -> host.twoWay().run();
      case "conflicts" -> host.twoWay().conflicts();
      default -> Host.run(host.pipeline(name));
    }
  }

  /** The byte at which a value has its version, from 1. */
  @ParameterizedTest
  @CsvSource({
    "queue, .streams, 1",
    "queue, .streams.attached, 1",
    "queue, .rejects, 1",
    "queue, .sources, 1",
    "watermark, .streams, 1",
    "watermark, .streams, 11",
    "hashes, hashes.%, 1",
    "hashes, .streams, 6",
    "probe, .probe, 6",
    "paused, %control%, 1",
    "load, .load.pages, 1",
    "load, .load.bounds, 1",
    "twoway, baseline.%, 1",
    "conflicts, conflicts, 1",
    "receiver, received, 5"
  })
  void aNewerValueIsRefusedByName(String name, String space, int at) {
    host.target.execute(
        """
        UPDATE "driftless_state" SET "content" = SUBSTRING("content", 1, %s) || X'02' || SUBSTRING("content", %s)
        WHERE "space" LIKE '%s'"""
            .formatted(at - 1, at + 1, space));
    assertThatThrownBy(() -> use(name)).hasMessageContainingAll("version 2", "Upgrade Driftless");
  }

  @ParameterizedTest
  @CsvSource({"queue, driftless_pipeline", "queue, %register", "columns, driftless_hash_columns"})
  void aNewerTableIsRefusedByName(String name, String table) {
    for (H2 database : new H2[] {host.source, host.target}) {
      database
          .rows(
              """
              SELECT 'UPDATE "' || table_name || '" SET "' || column_name || '" = 2'
              FROM information_schema.columns
              WHERE column_name ILIKE 'format_version' AND table_name LIKE '%s'"""
                  .formatted(table))
          .forEach(database::execute);
    }
    assertThatThrownBy(() -> use(name)).hasMessageContainingAll("version 2", "Upgrade Driftless");
  }
}
