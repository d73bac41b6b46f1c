package dev.driftless.agent;

import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.Hosted;
import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.agent.monitor.Monitor;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run until SIGTERM or Ctrl-C, or once.")
final class RunCommand implements Action {
  private static final Logger LOG = Logger.getLogger(RunCommand.class.getName());

  @Option(names = "--once", description = "Deliver what there is, in the file's order, and end.")
  boolean once;

  @Parameters(paramLabel = "PIPELINE", description = "Only these, and no node or receiver.")
  List<String> names = new ArrayList<>();

  @Override
  public void perform(Agent agent, Host host, Answer answer) {
    List<HostedPipeline> pipelines = host.pipelines(names);
    if (pipelines.isEmpty() && host.nodes().isEmpty() && (once || host.receivers().isEmpty())) {
      throw new Mistake(agent.file + " has nothing to run");
    }
    Screen screen = agent.around.screen();
    try (CommandSocket commands = agent.takeCommands(host).orElse(null);
        ProgressBars bars =
            screen.isTerminal && !agent.json ? new ProgressBars(screen, pipelines, !once) : null) {
      if (once) {
        agent.around.onStop().accept(host::close);
        runOnce(host, pipelines, answer);
      } else {
        runForGood(agent, host, pipelines);
        answer.json.put("outcome", SyncReport.Outcome.STOPPED);
      }
    }
  }

  private void runOnce(Host host, List<HostedPipeline> pipelines, Answer answer) {
    for (HostedPipeline pipeline : pipelines) {
      try {
        pipeline.pipeline();
      } catch (SyncException e) {
        // Only a mistake keeps the others from running. This is reported in the pipeline's turn.
      }
    }
    answer.forEach(
        "pipelines",
        pipelines,
        HostedPipeline::name,
        (pipeline, part) ->
            unlessStopped(
                host, part, () -> PipelineAction.report(pipeline.pipeline()::runOnce, part)));
    answer.forEach(
        "nodes",
        names.isEmpty() ? host.nodes() : List.of(),
        Hosted::name,
        (node, part) ->
            unlessStopped(
                host,
                part,
                () -> {
                  node.get().sync();
                  node.get().replay();
                  node.get().purge();
                  long kept = node.get().status().changesKept();
                  part.atBest(Exit.attentionIf(kept > 0));
                  part.json.put("outcome", SyncReport.Outcome.COMPLETED).put("changesKept", kept);
                  part.say("a round is done, and " + Words.number(kept) + " changes are kept");
                }));
  }

  private static void unlessStopped(Host host, Answer answer, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      if (!host.isClosing()) {
        throw e;
      }
      answer.atBest(Exit.NOT_RUN);
      answer.json.put("outcome", SyncReport.Outcome.STOPPED);
      answer.say("stopped");
    }
  }

  private void runForGood(Agent agent, Host host, List<HostedPipeline> pipelines) {
    Optional<Mistake> mistake =
        pipelines.stream().flatMap(pipeline -> pipeline.plan().unscheduled().stream()).findFirst();
    if (mistake.isPresent()) {
      throw mistake.get();
    }
    CompletableFuture<Optional<Mistake>> end = new CompletableFuture<>();
    agent.around.onStop().accept(() -> end.complete(Optional.empty()));
    try (Monitor monitor =
        host.config().monitor().map(at -> Monitor.start(at, host, pipelines)).orElse(null)) {
      if (monitor != null) {
        LOG.info("The monitor is at " + monitor.url());
      }
      host.start(names, refusal -> end.complete(Optional.of(refusal)));
      mistake = end.join();
    }
    if (mistake.isPresent()) {
      throw mistake.get();
    }
    LOG.info("Stopping");
  }
}
