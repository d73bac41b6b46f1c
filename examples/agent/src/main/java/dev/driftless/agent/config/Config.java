package dev.driftless.agent.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that a file says. Whoever reads it closes its databases. */
public record Config(
    Path file,
    Databases databases,
    List<PipelinePlan> pipelines,
    List<ReceiverPlan> receivers,
    List<NodePlan> nodes,
    Optional<InetSocketAddress> monitor,
    Variables variables,
    Secrets secrets) {

  /**
   * Reads a file, and adds its passwords and keys to {@code secrets}.
   *
   * @throws Mistake at the first that it finds
   */
  public static Config read(Path file, Map<String, String> environment, Secrets secrets) {
    return new YamlFile(file, environment, secrets).read(Config::of);
  }

  static Config of(Section file) {
    Databases databases = new Databases(file);
    return new Config(
        file.at.file().path,
        databases,
        file.entries("pipelines").stream()
            .flatMap(entry -> new PipelineReader(entry, databases).plans().stream())
            .toList(),
        file.entries("receivers").stream().map(at -> new ReceiverPlan(at, databases)).toList(),
        file.entries("nodes").stream().map(at -> new NodePlan(at, databases)).toList(),
        file.get("monitor").map(Quantities::address),
        file.at.file().variables,
        file.at.file().secrets);
  }
}
