package dev.driftless.agent;

import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.agent.host.Json;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Reject;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "rejects",
    description = "List or replay the rows that a destination did not take.",
    subcommands = {RejectsCommand.Listing.class, RejectsCommand.Replay.class})
final class RejectsCommand {
  @Command(name = "list", description = "List the stored rejects, by their keys.")
  static final class Listing extends PipelineAction {
    @Option(
        names = "--limit",
        paramLabel = "N",
        description = "The most to list for each pipeline. The default is 100.")
    int limit = 100;

    @Override
    List<HostedPipeline> select(Host host) {
      if (limit < 1) {
        throw new Mistake("--limit is at least 1");
      }
      return super.select(host);
    }

    @Override
    void perform(HostedPipeline hosted, Answer answer) {
      Pipeline pipeline = hosted.pipeline();
      List<Reject> first = pipeline.firstRejects(limit);
      long count = first.size() < limit ? first.size() : pipeline.status().rejects().orElse(limit);
      answer.atBest(Exit.attentionIf(count > 0));
      answer.json.put("rejected", count).put("rejects", Json.rejects(first, answer.secrets));
      answer.say(Words.number(count) + " rejected");
      answer.list(count, first.stream().map(Reject::toString).map(answer.secrets::hide).toList());
    }
  }

  @Command(name = "replay", description = "Send the stored rejects again.")
  static final class Replay extends PipelineAction.Changing {
    @Override
    void perform(HostedPipeline hosted, Answer answer) {
      report(hosted.pipeline()::replayRejects, answer);
    }
  }
}
