package dev.driftless.core;

import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a pipeline's status together from its parts. */
record Monitor(
    Settings settings,
    ChangeDetector detector,
    @Nullable ProbeWatch probe,
    Controls controls,
    Runs runs) {
  PipelineStatus status(@Nullable Background started) {
    StateStore store = settings.store();
    Optional<Long> rejects =
        ask(
            () -> {
              controls.read();
              return Optional.of(store == null ? 0 : RejectLog.count(store.view(settings.name())));
            });
    Optional<String> error =
        Optional.ofNullable(started).flatMap(Background::controlsError).or(runs::lastError);
    PipelineStatus.State state = state(started, error.isPresent(), rejects.isPresent());
    boolean scheduled =
        state != PipelineStatus.State.PAUSED
            && state != PipelineStatus.State.DISABLED
            && state != PipelineStatus.State.CLOSED;
    return new PipelineStatus(
        settings.name(),
        state,
        settings.writer().destination(),
        runs.meter().lastBatch(),
        runs.meter().total(),
        runs.meter().rowsPerSecond(),
        store != null && runs.isInHours()
            ? ask(
                () ->
                    detector.backlog(
                        settings.name(),
                        stream -> StreamSink.checkpoint(store.view(settings.name()), stream)))
            : Optional.empty(),
        rejects.map(OptionalLong::of).orElse(OptionalLong.empty()),
        started != null && scheduled && !runs.isRunning() ? started.nextRun() : Optional.empty(),
        detector.connectionUse().plus(settings.writer().connectionUse()),
        Optional.ofNullable(probe).map(ProbeWatch::status),
        error);
  }

  private <T> Optional<T> ask(Supplier<Optional<T>> question) {
    try {
      return runs.isClosed() ? Optional.empty() : question.get();
    } catch (SyncException | UncheckedIOException e) {
      return Optional.empty();
    }
  }

  private PipelineStatus.State state(
      @Nullable Background started, boolean failing, boolean answers) {
    Orders orders = controls.last();
    if (runs.isClosed()) {
      return PipelineStatus.State.CLOSED;
    } else if (orders.refusal().isPresent()) {
      return orders.disabled() ? PipelineStatus.State.DISABLED : PipelineStatus.State.PAUSED;
    } else if (started != null && started.isCircuitOpen()) {
      return PipelineStatus.State.CIRCUIT_OPEN;
    } else if (runs.isRunning()) {
      return PipelineStatus.State.RUNNING;
    } else if (failing) {
      return PipelineStatus.State.FAILING;
    }
    if (started == null) {
      return answers && isRunElsewhere() ? PipelineStatus.State.STANDBY : PipelineStatus.State.IDLE;
    }
    return started.isStandby() ? PipelineStatus.State.STANDBY : PipelineStatus.State.WAITING;
  }

  private boolean isRunElsewhere() {
    StateStore store = settings.store();
    return store != null
        && ask(() -> Optional.of(store.isLeasedElsewhere(settings.name()))).orElse(false);
  }
}
