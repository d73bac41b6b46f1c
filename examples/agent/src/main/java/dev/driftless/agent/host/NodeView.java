package dev.driftless.agent.host;

import dev.driftless.agent.config.Secrets;
import dev.driftless.replication.ChildStatus;
import dev.driftless.replication.Node;
import dev.driftless.replication.NodeInfo;
import dev.driftless.replication.NodeStatus;
import java.util.List;
import java.util.Optional;

/**
 * How a node stands, and the tree as it knows it.
 *
 * @param error without secrets
 */
public record NodeView(
    String name, Optional<NodeStatus> status, List<NodeInfo> tree, Optional<String> error) {

  /** It opens no node, since that installs triggers. */
  public static NodeView of(Hosted<Node> hosted, Secrets secrets) {
    Optional<Node> node = hosted.ifOpen();
    if (node.isEmpty()) {
      return unknown(hosted.name(), hosted.failure().map(secrets::hide));
    }
    try {
      NodeStatus status = node.get().status();
      return new NodeView(
          hosted.name(),
          Optional.of(status),
          node.get().registry(),
          status.lastError().map(secrets::hide));
    } catch (RuntimeException e) {
      return unknown(hosted.name(), Optional.of(secrets.hide(e)));
    }
  }

  public static NodeView unknown(String name, Optional<String> why) {
    return new NodeView(name, Optional.empty(), List.of(), why);
  }

  public List<ChildStatus> children() {
    return status.map(NodeStatus::children).orElse(List.of());
  }

  public boolean needsAttention() {
    return error.isPresent() || status.map(NodeStatus::changesKept).orElse(0L) > 0;
  }

  public Json json() {
    return new Json()
        .put("name", name)
        .put("running", status.isPresent())
        .put("rowsUnsent", status.map(NodeStatus::recordsUnsent))
        .put("changesKept", status.map(NodeStatus::changesKept))
        .put("tree", tree.stream().map(this::json).toList())
        .put("error", error)
        .put("needsAttention", needsAttention());
  }

  /** Only a node's parent knows how far behind it is. */
  private Json json(NodeInfo node) {
    Optional<ChildStatus> child =
        children().stream().filter(known -> known.node().id() == node.id()).findAny();
    return new Json()
        .put("name", node.globalName())
        .put("description", node.description())
        .put("active", node.active())
        .put("rowsBehind", child.map(ChildStatus::recordsBehind))
        .put("lastContact", child.flatMap(ChildStatus::lastContact));
  }
}
