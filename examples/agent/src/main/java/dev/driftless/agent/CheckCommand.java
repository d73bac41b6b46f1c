package dev.driftless.agent;

import dev.driftless.agent.config.PipelinePlan;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.HostedPipeline;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Read the file, and list its pipelines. It changes nothing.")
final class CheckCommand implements Action {
  @Option(names = "--connect", description = "Also find the pipelines' tables and columns.")
  boolean connect;

  @Override
  public void perform(Agent agent, Host host, Answer answer) {
    answer.forEach("pipelines", host.pipelines(List.of()), HostedPipeline::name, this::check);
    answer.forEach("nodes", host.nodes(), node -> node.name(), (node, of) -> of.say("a node"));
    answer.forEach(
        "receivers", host.receivers(), one -> one.name(), (one, of) -> of.say("a receiver"));
  }

  private void check(HostedPipeline pipeline, Answer answer) {
    PipelinePlan plan = pipeline.plan();
    if (connect) {
      pipeline.pipeline();
    }
    answer
        .json
        .put("strategy", plan.strategy())
        .put("from", plan.from())
        .put("to", plan.to())
        .put("tables", plan.tables())
        .put("onlyOnce", plan.unscheduled().isPresent());
    answer.say(
        "%s from %s to %s%s%s"
            .formatted(
                plan.strategy(),
                plan.from(),
                plan.to(),
                plan.tables().isEmpty() ? "" : " (" + String.join(", ", plan.tables()) + ")",
                plan.unscheduled().isPresent() ? ", only with run --once" : ""));
  }
}
