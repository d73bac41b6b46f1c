package dev.driftless.agent.host;

import dev.driftless.agent.config.PipelinePlan;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Progress;
import java.util.Optional;

/** A pipeline with what the file says of it. */
public record HostedPipeline(PipelinePlan plan, Hosted<Pipeline> hosted) {
  public String name() {
    return plan.name();
  }

  /** Connects to its databases if need be. */
  public Pipeline pipeline() {
    return hosted.get();
  }

  public long rowsSent() {
    return hosted.ifOpen().map(Pipeline::rowsSent).orElse(0L);
  }

  public Optional<Progress> progress() {
    return hosted.ifOpen().flatMap(Pipeline::progress);
  }
}
