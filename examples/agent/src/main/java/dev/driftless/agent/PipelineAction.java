package dev.driftless.agent;

import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that does the same for each pipeline that it names, or else for all. */
abstract class PipelineAction implements Action {
  @Parameters(paramLabel = "PIPELINE", description = "A pipeline of the file, or a part of one.")
  List<String> names = new ArrayList<>();

  /** One that changes something, and so takes all pipelines only when told to. */
  abstract static class Changing extends PipelineAction {
    @Option(names = "--all", description = "Every pipeline of the file.")
    boolean all;

    @Override
    List<HostedPipeline> select(Host host) {
      if (all != names.isEmpty()) {
        throw new Mistake("Either name the pipelines, or say --all");
      }
      return super.select(host);
    }
  }

  List<HostedPipeline> select(Host host) {
    return host.pipelines(names);
  }

  abstract void perform(HostedPipeline pipeline, Answer answer);

  @Override
  public void perform(Agent agent, Host host, Answer answer) {
    answer.forEach("pipelines", select(host), HostedPipeline::name, this::perform);
  }

  @Override
  public boolean prefersRunningAgent() {
    return true;
  }

  /** Reports a run, also one that fails or is stopped. */
  static void report(Supplier<SyncReport> run, Answer answer) {
    try {
      answer.report(run.get());
    } catch (SyncException e) {
      answer.report(e.report());
      if (e.report().outcome() != SyncReport.Outcome.STOPPED) {
        throw e;
      }
    }
  }
}
