package dev.driftless.agent.host;

import dev.driftless.agent.config.Config;
import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.config.Spelling;
import dev.driftless.core.Pipeline;
import dev.driftless.replication.Node;
import dev.driftless.transport.HttpReceiver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Holds the pipelines, nodes and receivers of one file, and closes them. Thread-safe. */
public final class Host implements AutoCloseable {
  private final Config config;
  private final List<HostedPipeline> pipelines;
  private final List<Hosted<Node>> nodes;
  private final List<Hosted<HttpReceiver>> receivers;
  private final CountDownLatch closing = new CountDownLatch(1);
  private volatile boolean serving;

  public Host(Config config) {
    this.config = config;
    pipelines =
        config.pipelines().stream()
            .map(
                plan ->
                    new HostedPipeline(
                        plan, new Hosted<>(plan.name(), plan.pipeline(), Pipeline::close)))
            .toList();
    nodes =
        config.nodes().stream()
            .map(plan -> new Hosted<>(plan.name(), () -> plan.open(serving), Node::close))
            .toList();
    receivers =
        config.receivers().stream()
            .map(plan -> new Hosted<>(plan.name(), plan::start, HttpReceiver::close))
            .toList();
  }

  public Config config() {
    return config;
  }

  /** The pipelines with these names or under them, in the file's order. No name means all. */
  public List<HostedPipeline> pipelines(List<String> names) {
    List<String> valid = pipelines.stream().flatMap(Host::namesOf).distinct().toList();
    List<String> meant = names.stream().map(name -> resolve(name, valid)).toList();
    return pipelines.stream()
        .filter(pipeline -> names.isEmpty() || namesOf(pipeline).anyMatch(meant::contains))
        .toList();
  }

  private static Stream<String> namesOf(HostedPipeline pipeline) {
    return Stream.of(pipeline.plan().group(), pipeline.name());
  }

  private static String resolve(String name, List<String> valid) {
    List<String> alike = valid.stream().filter(name::equalsIgnoreCase).toList();
    if (!alike.contains(name) && alike.size() != 1) {
      throw new Mistake("\"%s\" is no pipeline. %s".formatted(name, Spelling.advice(name, valid)));
    }
    return alike.contains(name) ? name : alike.get(0);
  }

  public List<Hosted<Node>> nodes() {
    return nodes;
  }

  public List<Hosted<HttpReceiver>> receivers() {
    return receivers;
  }

  /**
   * Starts some pipelines, or with no names all that the file has.
   *
   * @param refused hears of a mistake that a first try finds, such as a missing table
   */
  public void start(List<String> names, Consumer<Mistake> refused) {
    serving = true;
    Starter starter = new Starter(closing, refused);
    for (HostedPipeline one : pipelines(names)) {
      starter.alone("Pipeline " + one.name(), () -> one.pipeline().start());
    }
    if (names.isEmpty()) {
      receivers.forEach(one -> starter.alone("Receiver " + one.name(), one::get));
      nodes.forEach(node -> starter.inTurn("Node " + node.name(), () -> node.get().start()));
    }
  }

  public boolean isClosing() {
    return closing.getCount() == 0;
  }

  /** Ends the runs at their next page. Their open units roll back, and their leases are free. */
  @Override
  public synchronized void close() {
    if (isClosing()) {
      return;
    }
    closing.countDown();
    try (var databases = config.databases()) {
      closeAll(Stream.concat(pipelines.stream().map(HostedPipeline::hosted), nodes.stream()));
      closeAll(receivers.stream());
    }
  }

  private static void closeAll(Stream<? extends Hosted<?>> all) {
    CompletableFuture.allOf(
            all.map(one -> CompletableFuture.runAsync(one::close, Parallel::run))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }
}
