package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackPressureTest extends PipelineFixture {
  /** At most the page being written and those queued: two pages' bytes, or sixteen small ones. */
  @ParameterizedTest
  @CsvSource({"900, 3", "1, 17"})
  void readingRunsAheadOfAStalledWriterOnlySoFar(int rowBytes, int limit) throws Exception {
    AtomicInteger read = new AtomicInteger();
    CompletableFuture<Void> release = new CompletableFuture<>();
    target.beforeWrite = batch -> release.join();
    ChangeDetector source =
        streaming(
            (from, sink) -> {
              for (int id = 0; id < 100; id++) {
                sink.write(PEOPLE.row(id, "x".repeat(rowBytes)));
                read.incrementAndGet();
              }
            });
    try (Pipeline pipeline = intoTarget(source).pageSize(1, 1000).build()) {
      BackgroundRun run = new BackgroundRun(pipeline);
      try {
        until(() -> read.get() >= limit && run.thread.getState() == Thread.State.WAITING);
        assertThat(read).hasValue(limit);
      } finally {
        release.complete(null);
      }

      assertThat(run.report().written()).isEqualTo(100);
    }
  }

  @Test
  void aPageIsWrittenWhileItsUnitIsStillBeingRead() {
    SyncReport report =
        run(
            intoTarget(
                streaming(
                    (from, sink) -> {
                      sink.write(person(1));
                      until(() -> !target.batches.isEmpty());
                      assertThat(target.keys()).isEmpty();
                      sink.write(person(2));
                    })));

    assertThat(report.written()).isEqualTo(2);
  }

  @Test
  void aWritersFailureEndsAnEndlessRead() {
    target.beforeWrite =
        batch -> {
          throw new SyncException("target is read-only");
        };

    assertThat(
            failure(
                intoTarget(
                    streaming(
                        (from, sink) -> Stream.generate(() -> person(1)).forEach(sink::write)))))
        .hasMessageContaining("target is read-only");
  }

  @Test
  void anOpenUnitIsKeptAliveWhileTheSourceIsSlow() {
    run(
        intoTarget(
            streaming(
                (from, sink) -> {
                  sink.write(person(1));
                  until(() -> target.store.keepAlives.get() > 0);
                })));

    assertThat(target.keys()).containsExactly(1);
  }
}
