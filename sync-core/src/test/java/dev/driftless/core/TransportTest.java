package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.ids;
import static dev.driftless.core.People.people;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TransportTest extends PipelineFixture {
  private final List<ChangeBatch> sent = new CopyOnWriteArrayList<>();

  private PipelineBuilder over(ChangeDetector source, Transport transport) {
    return from(source)
        .state(StateStore.directory(folder))
        .to(
            batch -> {
              sent.add(batch);
              return transport.send(batch);
            });
  }

  @Test
  void batchesAreNumberedAndTheLastOfAUnitIsMarked() {
    run(over(feed.unit(person(1), person(2)).unit(person(3)), batch -> Receipt.accepted()));

    assertThat(sent)
        .extracting(
            ChangeBatch::stream,
            ChangeBatch::sequence,
            ChangeBatch::endsUnit,
            batch -> ids(batch.rows()))
        .containsExactly(
            tuple("changes", 0L, false, List.of(1)),
            tuple("changes", 1L, true, List.of(2)),
            tuple("changes", 2L, true, List.of(3)));
  }

  @Test
  void aResendHasTheSameIdentityAndContent() {
    SyncReport report =
        run(
            over(
                feed.unit(person(1)),
                batch ->
                    switch (sent.size()) {
                      case 1 -> throw new IOException("timed out");
                      case 2 -> throw new UncheckedIOException(new IOException("reset"));
                      default -> Receipt.accepted();
                    }));

    assertThat(sent).hasSize(3).containsOnly(sent.get(0));
    assertThat(feed.readFrom).hasSize(1);
    assertThat(report.written()).isEqualTo(1);
  }

  @Test
  void anUndeliveredUnitIsReadAgainInALaterEpoch() {
    feed.unit(person(1));
    assertThat(
            failure(
                over(
                    feed,
                    batch -> {
                      throw new IOException("down");
                    })))
        .hasMessageContaining("tried 3 times");
    run(over(feed, batch -> Receipt.accepted()));

    assertThat(feed.readFrom).containsExactly("0", "0");
    assertThat(sent).hasSize(4);
    assertThat(sent.get(3).epoch()).isGreaterThan(sent.get(0).epoch());
  }

  @Test
  void readingAStreamOrATableTwiceInOneRunRepeatsNoIdentity() {
    ChangeDetector twice =
        run ->
            people(2)
                .forEach(
                    row -> {
                      run.deliver((from, sink) -> sink.write(row));
                      run.load(List.of(new FakeTable(PEOPLE, List.of(row))), LoadMode.KEEP, 1);
                    });
    run(over(twice, batch -> Receipt.accepted()));

    assertThat(sent)
        .hasSize(4)
        .map(b -> b.stream() + " " + b.epoch() + " " + b.sequence())
        .doesNotHaveDuplicates();
  }

  @Test
  void epochsRiseAlsoAfterAHostWhoseClockWasAhead() {
    long ahead = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli() * 1000;
    try (Lease lease = target.store.acquire("test", Duration.ofSeconds(1)).orElseThrow();
        StateTransaction state = lease.begin()) {
      new Position(".streams", "changes", ahead).move(null, state);
      state.commit();
    }
    run(over(feed.unit(person(1)), batch -> Receipt.accepted()));

    assertThat(sent.get(0).epoch()).isGreaterThan(ahead);
  }

  @Test
  void aReceiptRejectsSingleRows() {
    feed.unit(person(1), person(2), PEOPLE.deletion(3), PEOPLE.deletion(4), person(5));
    SyncReport report =
        run(
            over(feed, batch -> Receipt.accepted().reject(1, "too long").reject(2, "in use"))
                .pageSize(10, 1000)
                .continueOnErrors(2));

    assertThat(List.of(report.written(), report.deleted(), report.rejected()))
        .containsExactly(2L, 1L, 2L);
    assertThat(report.rejects())
        .map(Reject::toString)
        .containsExactly("people [id=2]: too long", "people [id=3]: in use");
  }

  @Test
  void aReceiptRejectsTheRowsThatPassATest() {
    feed.unit(person(1), person(2), PEOPLE.deletion(3), person(4));
    Transport transport =
        batch ->
            Receipt.accepted()
                .rejectIf(batch, Row::isDeletion, "in use")
                .rejectIf(batch, row -> row.getInt("id") % 2 == 0, "even");

    assertThat(run(over(feed, transport).pageSize(10, 1000).continueOnErrors(3)).rejects())
        .map(Reject::toString)
        .containsExactly("people [id=2]: even", "people [id=3]: in use", "people [id=4]: even");
  }

  @Test
  void aRejectThatTheNextBatchMendsIsNotKeptForReplay() {
    feed.unit(People.bad(1), person(1));
    Transport transport =
        batch -> batch.sequence() == 0 ? Receipt.accepted().reject(0, "no") : Receipt.accepted();
    try (Pipeline pipeline = over(feed, transport).continueOnErrors(1).build()) {
      assertThat(pipeline.runOnce().rejected()).isEqualTo(1);
      assertThat(pipeline.rejects()).isEmpty();
    }
  }

  @Test
  void aSenselessReceiptFailsTheRunAndLeavesTheCheckpoint() {
    feed.unit(person(1));

    assertThat(failure(over(feed, batch -> null))).hasMessageContaining("no receipt");
    assertThat(failure(over(feed, batch -> Receipt.accepted().reject(1, "?"))))
        .hasMessageContaining("row 1 of a batch of 1");
    assertThat(feed.readFrom).containsExactly("0", "0");
  }

  @Test
  void aLoadFollowsTheSourcesForeignKeys() {
    FakeTable lines = FakeTable.of("lines", 1);
    lines.parents = Set.of("orders", "absent");
    run(
        over(loading(LoadMode.KEEP, lines, FakeTable.of("orders", 1)), batch -> Receipt.accepted())
            .table("orders", t -> t.renameTo("sales")));

    assertThat(sent).map(batch -> batch.schema().name()).containsExactly("sales", "lines");
  }

  @Test
  void aReplacementIsOneUnit() {
    run(over(loading(LoadMode.REPLACE, FakeTable.of("people", 3)), batch -> Receipt.accepted()));

    assertThat(sent)
        .extracting(ChangeBatch::startsTable, ChangeBatch::endsUnit)
        .containsExactly(tuple(true, false), tuple(false, false), tuple(false, true));
  }
}
