package dev.driftless.agent;

import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.agent.host.Json;
import dev.driftless.core.ProbeResult;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "probe", description = "Try probes.", subcommands = ProbeCommand.Trial.class)
final class ProbeCommand {
  @Command(name = "test", description = "Look once, and say what makes a probe slow or blind.")
  static final class Trial extends PipelineAction {
    @Override
    List<HostedPipeline> select(Host host) {
      List<HostedPipeline> probed =
          super.select(host).stream().filter(one -> one.plan().probe().isPresent()).toList();
      if (probed.isEmpty()) {
        throw new Mistake("None of these pipelines has a probe");
      }
      return probed;
    }

    @Override
    void perform(HostedPipeline pipeline, Answer answer) {
      ProbeResult result = pipeline.plan().probe().orElseThrow().get().test();
      var values = Json.probeValues(result.value());
      answer
          .json
          .put("value", values)
          .put("seconds", result.elapsed())
          .put("findings", result.findings());
      answer.say(values + " in " + Words.time(result.elapsed()));
      result.findings().forEach(answer::detail);
    }

    /** It is for trying the file as it is now. */
    @Override
    public boolean prefersRunningAgent() {
      return false;
    }
  }
}
