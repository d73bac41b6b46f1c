package dev.driftless.agent.host;

import dev.driftless.agent.config.PipelinePlan;
import dev.driftless.agent.config.Secrets;
import dev.driftless.agent.config.Spelling;
import dev.driftless.core.Backlog;
import dev.driftless.core.PipelineStatus;
import dev.driftless.core.ProbeStatus;
import dev.driftless.core.Progress;
import java.util.Optional;

/**
 * How a pipeline stands.
 *
 * @param status empty if it could not be opened
 * @param error without secrets
 */
public record PipelineView(
    PipelinePlan plan,
    Optional<PipelineStatus> status,
    Optional<Progress> progress,
    Optional<String> error) {

  /** Asks its databases. */
  public static PipelineView of(HostedPipeline hosted, Secrets secrets) {
    try {
      PipelineStatus status = hosted.pipeline().status();
      Optional<String> silent =
          Optional.of("Its state store does not answer").filter(why -> status.rejects().isEmpty());
      return new PipelineView(
          hosted.plan(),
          Optional.of(status),
          hosted.progress(),
          status.lastError().map(secrets::hide).or(() -> silent));
    } catch (RuntimeException e) {
      return unknown(hosted.plan(), secrets.hide(e));
    }
  }

  public static PipelineView unknown(PipelinePlan plan, String why) {
    return new PipelineView(plan, Optional.empty(), Optional.empty(), Optional.of(why));
  }

  public String state() {
    return status.map(known -> Spelling.of(known.state())).orElse("unavailable");
  }

  public Optional<Backlog> backlog() {
    return status.flatMap(PipelineStatus::backlog);
  }

  public Optional<Long> rejects() {
    return status.flatMap(known -> known.rejects().stream().boxed().findAny());
  }

  /** Its probe, once that has looked. */
  public Optional<ProbeStatus> probe() {
    return status.flatMap(PipelineStatus::probe).filter(probe -> probe.lastProbe().isPresent());
  }

  public boolean needsAttention() {
    return error.isPresent() || rejects().orElse(0L) > 0;
  }

  public Json json(Secrets secrets) {
    return new Json()
        .put("name", plan.name())
        .put("state", state())
        .put("strategy", plan.strategy())
        .put("from", plan.from())
        .put("to", plan.to())
        .put("rowsSent", status.map(PipelineStatus::rowsSent))
        .put("rowsPerSecond", status.map(PipelineStatus::rowsPerSecond))
        .put("lastBatch", status.flatMap(PipelineStatus::lastBatch))
        .put("nextRun", status.flatMap(PipelineStatus::nextRun))
        .put("backlog", backlog().map(Backlog::changes))
        .put("lagSeconds", backlog().flatMap(Backlog::lag))
        .put("rejects", rejects())
        .put("progress", progress.map(PipelineView::json))
        .put("probe", probe().map(probe -> json(probe, secrets)))
        .put("error", error)
        .put("needsAttention", needsAttention());
  }

  private static Json json(Progress progress) {
    return new Json()
        .put("table", progress.table())
        .put("rows", progress.rows())
        .put("fraction", progress.fraction())
        .put("secondsLeft", progress.timeLeft());
  }

  private static Json json(ProbeStatus probe, Secrets secrets) {
    return new Json()
        .put("health", probe.health())
        .put("value", Json.probeValues(probe.value()))
        .put("lastLook", probe.lastProbe())
        .put("consecutiveErrors", probe.consecutiveErrors())
        .put("lastError", probe.lastError().map(secrets::hide));
  }
}
