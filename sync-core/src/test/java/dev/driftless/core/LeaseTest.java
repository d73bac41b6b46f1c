package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LeaseTest extends PipelineFixture {
  @Test
  void onlyOneHostRunsAPipelineAtATime() {
    List<SyncReport.Outcome> others = new ArrayList<>();
    run(
        intoTarget(
            run -> {
              others.add(run(intoTarget(feed)).outcome());
              others.add(run(Pipeline.named("other").from(feed).to(target)).outcome());
            }));
    others.add(run(intoTarget(feed)).outcome());

    assertThat(others)
        .containsExactly(
            SyncReport.Outcome.RUNNING_ELSEWHERE,
            SyncReport.Outcome.COMPLETED,
            SyncReport.Outcome.COMPLETED);
    assertThat(feed.readFrom).hasSize(2);
  }

  @Test
  void aUnitDoesNotCommitOnceTheLeaseIsLost() {
    target.beforeWrite = batch -> target.store.leaseLost = batch.sequence() > 0;

    assertThat(failure(intoTarget(feed.unit(person(1)).unit(person(2)))))
        .hasMessageContaining("lease");
    assertThat(target.keys()).containsExactly(1);
  }

  @Test
  void aFailedRenewalEndsTheRun() {
    recordStrategy();
    target.store.leaseLost = true;
    ChangeDetector endless =
        streaming((from, sink) -> Stream.generate(() -> person(1)).forEach(sink::write));

    assertThat(
            failure(
                from(endless).toRows(row -> {}).state(target.store).lease(Duration.ofSeconds(1))))
        .hasMessageContaining("Another host has taken over");
  }

  @Test
  void aRenewalOrReleaseThatThrowsDoesNotFailTheRun() {
    recordStrategy();
    AtomicInteger renewals = new AtomicInteger();
    Lease lease = mock(Lease.class);
    when(lease.renew())
        .thenAnswer(
            call -> {
              throw new PassingFault("down " + renewals.incrementAndGet());
            });
    doThrow(new PassingFault("down")).when(lease).close();
    StateStore store = mock(StateStore.class);
    when(store.acquire("test", Duration.ofSeconds(1))).thenReturn(Optional.of(lease));
    when(store.view(any())).thenAnswer(call -> target.store.view(call.getArgument(0)));

    SyncReport report =
        run(
            from(run -> until(() -> renewals.get() >= 2))
                .toRows(row -> {})
                .state(store)
                .lease(Duration.ofSeconds(1)));

    assertThat(report.outcome()).isEqualTo(SyncReport.Outcome.COMPLETED);
    verify(lease).close();
  }
}
