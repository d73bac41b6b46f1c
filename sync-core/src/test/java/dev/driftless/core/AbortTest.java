package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AbortTest {
  @Test
  void aFailureEndsAPauseOfAnyLength() throws Exception {
    Abort abort = new Abort();
    SyncException closed = new SyncException("It was closed");
    Thread waiting = Thread.currentThread();
    Thread closer =
        new Thread(
            () -> {
              PipelineFixture.until(() -> waiting.getState() == Thread.State.TIMED_WAITING);
              abort.fail(closed);
            });
    closer.start();

    assertThatThrownBy(() -> abort.pause(Duration.ofDays(1).toMillis())).isSameAs(closed);
    closer.join();
  }
}
