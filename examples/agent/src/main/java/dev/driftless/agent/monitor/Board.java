package dev.driftless.agent.monitor;

import dev.driftless.agent.config.Secrets;
import dev.driftless.agent.host.Host;
import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.agent.host.Json;
import dev.driftless.agent.host.NodeView;
import dev.driftless.agent.host.PipelineView;
import dev.driftless.agent.host.ReceiverView;
import dev.driftless.core.SyncException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** All that the page shows. Databases are asked only while somebody looks. Thread-safe. */
final class Board {
  private static final int SHOWN_REJECTS = 10;
  private static final int PATIENCE_SECONDS = 2;
  private static final String SILENT = "Its databases have not answered yet";

  private final Host host;
  private final Secrets secrets;
  private final List<Item> pipelines;
  private final List<Item> nodes;
  private final List<Throughput> throughputs;

  private record Item(Look<Json> look, Json unknown, Supplier<Json> live) {
    /** A database that is away can take a minute to fail, and must not hold up the page. */
    CompletableFuture<Json> read(Executor threads) {
      return look.ask(threads)
          .thenApply(Optional::of)
          .completeOnTimeout(Optional.empty(), PATIENCE_SECONDS, TimeUnit.SECONDS)
          .thenApply(
              fresh ->
                  live.get()
                      .putAll(fresh.orElseGet(() -> look.lastOr(unknown)))
                      .put("stale", fresh.isEmpty()));
    }
  }

  Board(Host host, List<HostedPipeline> shown) {
    this.host = host;
    secrets = host.config().secrets();
    throughputs = shown.stream().map(pipeline -> new Throughput(pipeline::rowsSent)).toList();
    pipelines =
        IntStream.range(0, shown.size())
            .mapToObj(i -> item(shown.get(i), throughputs.get(i)))
            .toList();
    nodes =
        host.nodes().stream()
            .map(
                node ->
                    new Item(
                        new Look<>(() -> NodeView.of(node, secrets).json()),
                        NodeView.unknown(node.name(), Optional.of(SILENT)).json(),
                        Json::new))
            .toList();
  }

  private Item item(HostedPipeline pipeline, Throughput throughput) {
    return new Item(
        new Look<>(() -> look(pipeline)),
        PipelineView.unknown(pipeline.plan(), SILENT).json(secrets),
        () -> new Json().put("throughput", throughput.steps()).put("firstRejects", List.of()));
  }

  private Json look(HostedPipeline pipeline) {
    PipelineView view = PipelineView.of(pipeline, secrets);
    Json json = view.json(secrets);
    if (view.rejects().orElse(0L) > 0) {
      try {
        json.put(
            "firstRejects", Json.rejects(pipeline.pipeline().firstRejects(SHOWN_REJECTS), secrets));
      } catch (SyncException e) {
        json.put("error", secrets.hide(e));
      }
    }
    return json;
  }

  void step() {
    throughputs.forEach(Throughput::step);
  }

  Json read(Executor threads) {
    var ofPipelines = pipelines.stream().map(item -> item.read(threads)).toList();
    var ofNodes = nodes.stream().map(item -> item.read(threads)).toList();
    return new Json()
        .put("file", String.valueOf(host.config().file().getFileName()))
        .put("stepSeconds", Throughput.STEP)
        .put("pipelines", ofPipelines.stream().map(CompletableFuture::join).toList())
        .put("nodes", ofNodes.stream().map(CompletableFuture::join).toList())
        .put(
            "receivers",
            host.receivers().stream().map(one -> ReceiverView.of(one, secrets).json()).toList())
        .put("now", Instant.now());
  }
}
