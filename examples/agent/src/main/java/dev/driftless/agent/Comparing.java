package dev.driftless.agent;

import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.core.Comparison;
import dev.driftless.core.Pipeline;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that compare a source with its destination. */
final class Comparing {
  private Comparing() {}

  /** A spool has no tables to compare, so "all" leaves its reader out. */
  private static List<HostedPipeline> comparable(
      List<HostedPipeline> selected, List<String> names) {
    return selected.stream()
        .filter(pipeline -> !names.isEmpty() || !pipeline.plan().tables().isEmpty())
        .toList();
  }

  @Command(name = "verify", description = "Compare the source with the destination.")
  static final class Verify extends PipelineAction {
    @Override
    List<HostedPipeline> select(Host host) {
      return comparable(super.select(host), names);
    }

    @Override
    void perform(HostedPipeline pipeline, Answer answer) {
      Comparison found = pipeline.pipeline().verify();
      answer.atBest(Exit.attentionIf(!found.isInSync()));
      answer
          .json
          .put("inSync", found.isInSync())
          .put("missing", found.missing())
          .put("changed", found.changed())
          .put("extra", found.extra());
      answer.say(
          found.isInSync()
              ? "in sync"
              : "%s missing, %s changed, %s extra"
                  .formatted(
                      Words.number(found.missing()),
                      Words.number(found.changed()),
                      Words.number(found.extra())));
      answer.differences(found.missing() + found.changed() + found.extra(), found.differences());
      answer.notices(found.notices());
    }
  }

  @Command(name = "resync", description = "Send what verify finds, deletions included.")
  static final class Resync extends PipelineAction.Changing {
    @Option(names = "--even-if-empty", description = "Empty a table whose source has no rows.")
    boolean evenIfEmpty;

    @Override
    List<HostedPipeline> select(Host host) {
      return comparable(super.select(host), names);
    }

    @Override
    void perform(HostedPipeline hosted, Answer answer) {
      Pipeline pipeline = hosted.pipeline();
      report(evenIfEmpty ? pipeline::resyncEvenIfEmpty : pipeline::resync, answer);
    }
  }
}
