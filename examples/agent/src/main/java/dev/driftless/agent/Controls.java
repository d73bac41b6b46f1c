package dev.driftless.agent;

import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.config.Spelling;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.core.Pipeline;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that store an order with a pipeline's state. */
final class Controls {
  private Controls() {}

  private abstract static class Control extends PipelineAction.Changing {
    private final Consumer<Pipeline> order;
    private final String done;

    Control(Consumer<Pipeline> order, String done) {
      this.order = order;
      this.done = done;
    }

    @Override
    void perform(HostedPipeline pipeline, Answer answer) {
      order.accept(pipeline.pipeline());
      answer.say(done);
      answer.json.put("outcome", done);
    }
  }

  @Command(name = "pause", description = "Stop delivering. Capture goes on.")
  static final class Pause extends Control {
    Pause() {
      super(Pipeline::pause, "paused");
    }
  }

  @Command(name = "resume", description = "Undo pause.")
  static final class Resume extends Control {
    Resume() {
      super(Pipeline::resume, "resumed");
    }
  }

  @Command(name = "disable", description = "Stop, and remove the triggers from the source.")
  static final class Disable extends Control {
    Disable() {
      super(Pipeline::disable, "disabled");
    }
  }

  @Command(name = "enable", description = "Undo disable. The next run sends every row.")
  static final class Enable extends Control {
    Enable() {
      super(Pipeline::enable, "enabled");
    }
  }

  @Command(name = "resend", description = "Have the next run send every row again.")
  static final class Resend extends PipelineAction.Changing {
    @Option(names = "--table", paramLabel = "TABLE", description = "Only this table's rows.")
    @Nullable String table;

    @Override
    List<HostedPipeline> select(Host host) {
      List<HostedPipeline> named = super.select(host);
      String wanted = table;
      if (wanted == null) {
        return named;
      }
      List<HostedPipeline> listing = having(wanted, named);
      List<HostedPipeline> chosen = listing.isEmpty() ? having("*", named) : listing;
      if (chosen.isEmpty()) {
        throw new Mistake(
            "\"%s\" is no table of these pipelines. %s"
                .formatted(
                    wanted,
                    Spelling.advice(
                        wanted,
                        named.stream().flatMap(one -> one.plan().tables().stream()).toList())));
      }
      return chosen;
    }

    /** The library names a table without its schema, and the file may name it with one. */
    private static List<HostedPipeline> having(String table, List<HostedPipeline> pipelines) {
      return pipelines.stream()
          .filter(
              pipeline ->
                  pipeline.plan().tables().stream()
                      .anyMatch(
                          name ->
                              name.equalsIgnoreCase(table)
                                  || name.substring(name.indexOf('.') + 1).equalsIgnoreCase(table)))
          .toList();
    }

    @Override
    void perform(HostedPipeline pipeline, Answer answer) {
      if (table == null) {
        pipeline.pipeline().resend();
      } else {
        pipeline.pipeline().reload(table);
      }
      answer.say("the next run sends the rows again");
      answer.json.put("outcome", "ordered");
    }
  }
}
