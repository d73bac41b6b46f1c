package dev.driftless.agent;

import dev.driftless.agent.config.Spelling;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.Json;
import dev.driftless.agent.host.NodeView;
import dev.driftless.agent.host.Parallel;
import dev.driftless.agent.host.PipelineView;
import dev.driftless.agent.host.ReceiverView;
import dev.driftless.core.Backlog;
import dev.driftless.core.PipelineStatus;
import dev.driftless.replication.ChildStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Say how the pipelines, nodes and receivers stand.")
final class StatusCommand implements Action {
  private static final List<String> HEADINGS =
      List.of("PIPELINE", "STATE", "SENT", "ROWS/S", "BACKLOG", "LAG", "REJECTS", "NEXT RUN");

  @Parameters(paramLabel = "PIPELINE", description = "Only these pipelines.")
  List<String> names = new ArrayList<>();

  @Override
  public boolean prefersRunningAgent() {
    return true;
  }

  @Override
  public void perform(Agent agent, Host host, Answer answer) {
    boolean live = agent.isInRunningAgent();
    var ofPipelines =
        host.pipelines(names).stream()
            .map(one -> Parallel.begin(() -> PipelineView.of(one, answer.secrets)))
            .toList();
    var ofNodes =
        host.nodes().stream()
            .filter(node -> names.isEmpty())
            .map(node -> Parallel.begin(() -> NodeView.of(node, answer.secrets)))
            .toList();
    List<PipelineView> views = ofPipelines.stream().map(CompletableFuture::join).toList();
    answer
        .json
        .put("pid", live ? (Object) ProcessHandle.current().pid() : null)
        .put("pipelines", views.stream().map(view -> view.json(answer.secrets)).toList());
    answer.say(
        live
            ? "The agent is running, as process " + ProcessHandle.current().pid()
            : "No agent with this user, file and environment is running here, so this is the stored state");
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    views.forEach(view -> rows.add(row(view, live)));
    if (!views.isEmpty()) {
      Words.table(rows).forEach(answer::say);
    }
    views.forEach(view -> details(view, answer));
    if (names.isEmpty()) {
      nodes(ofNodes.stream().map(CompletableFuture::join).toList(), answer);
      receivers(host, answer);
    }
  }

  private static List<String> row(PipelineView view, boolean live) {
    Optional<PipelineStatus> counted = view.status().filter(status -> live);
    return List.of(
        view.plan().name(),
        view.state(),
        counted.map(status -> Words.number(status.rowsSent())).orElse("-"),
        counted.map(status -> Words.number(Math.round(status.rowsPerSecond()))).orElse("-"),
        view.backlog().map(Backlog::changes).map(Words::number).orElse("-"),
        view.backlog().flatMap(Backlog::lag).map(Words::time).orElse("-"),
        view.rejects().map(Words::number).orElse("-"),
        counted
            .flatMap(PipelineStatus::nextRun)
            .map(at -> "in " + Words.time(Duration.between(Instant.now(), at)))
            .orElse("-"));
  }

  private static void details(PipelineView view, Answer answer) {
    String name = view.plan().name() + ": ";
    answer.atBest(Exit.attentionIf(view.needsAttention()));
    view.progress().ifPresent(progress -> answer.say(name + ProgressBars.bar(progress)));
    view.probe()
        .ifPresent(
            probe ->
                answer.say(
                    "%sits probe is %s, at %s"
                        .formatted(
                            name, Spelling.of(probe.health()), Json.probeValues(probe.value()))));
    view.error().ifPresent(error -> answer.say(name + error));
  }

  private static void nodes(List<NodeView> views, Answer answer) {
    answer.json.put("nodes", views.stream().map(NodeView::json).toList());
    for (NodeView view : views) {
      answer.atBest(Exit.attentionIf(view.needsAttention()));
      answer.say(
          "Node "
              + view.name()
              + ": "
              + view.status()
                  .map(
                      status ->
                          "%s rows unsent, %s changes kept"
                              .formatted(
                                  Words.number(status.recordsUnsent()),
                                  Words.number(status.changesKept())))
                  .orElse(view.error().isPresent() ? "unavailable" : "not running here"));
      view.error().ifPresent(answer::detail);
      view.children().forEach(child -> answer.detail(line(child)));
    }
  }

  private static String line(ChildStatus child) {
    return "%s: %s rows behind, %s%s"
        .formatted(
            child.node().globalName(),
            Words.number(child.recordsBehind()),
            child
                .lastContact()
                .map(at -> "last seen " + Words.time(Duration.between(at, Instant.now())) + " ago")
                .orElse("never seen"),
            child.node().active() ? "" : ", inactive");
  }

  private static void receivers(Host host, Answer answer) {
    List<ReceiverView> views =
        host.receivers().stream().map(one -> ReceiverView.of(one, answer.secrets)).toList();
    answer.json.put("receivers", views.stream().map(ReceiverView::json).toList());
    for (ReceiverView view : views) {
      answer.atBest(Exit.attentionIf(view.error().isPresent()));
      answer.say(
          "Receiver "
              + view.name()
              + ": "
              + view.url().map(url -> "listening at " + url).orElse("not running here"));
      view.error().ifPresent(answer::detail);
    }
  }
}
