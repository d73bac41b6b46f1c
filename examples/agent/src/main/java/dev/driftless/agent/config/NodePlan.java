package dev.driftless.agent.config;

import dev.driftless.jdbc.Database;
import dev.driftless.replication.Child;
import dev.driftless.replication.ChildStatus;
import dev.driftless.replication.ConflictRule;
import dev.driftless.replication.Flow;
import dev.driftless.replication.Node;
import dev.driftless.replication.NodeBuilder;
import dev.driftless.replication.NodeInfo;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A replicating node of the file. */
public final class NodePlan {
  /** Who wins a conflict. */
  enum Winner {
    LATER_WINS,
    PARENT_WINS
  }

  private final Setting at;
  private final Databases.Login database;
  private final Function<Database, NodeBuilder> begin;
  private final Steps<NodeBuilder> steps;
  private final Optional<InetSocketAddress> address;
  private final Map<String, Child> children = new LinkedHashMap<>();

  NodePlan(Setting entry, Databases databases) {
    Section section = entry.section(Form.NODE);
    at = entry;
    database = databases.named(section.require("database"));
    steps = new Steps<NodeBuilder>(section).with("url", Setting::text, NodeBuilder::url);
    begin = section.get("parent").isPresent() ? asChild(section) : asRoot(section);
    address = section.get("listen").map(Quantities::address);
    for (Setting child : section.entries("children")) {
      section.require("listen");
      section.require("url");
      if (children.put(child.name().toUpperCase(Locale.ROOT), child(child)) != null) {
        throw child.mistake(child.name() + " is there twice");
      }
    }
  }

  private Function<Database, NodeBuilder> asRoot(Section section) {
    List<Setting> tables = section.require("tables").entries();
    steps
        .each("tables", flow -> flow.choice(Flow.class), NodeBuilder::table)
        .with(
            "onConflict",
            rule ->
                rule.choice(Winner.class) == Winner.LATER_WINS
                    ? ConflictRule.LATER_WINS
                    : ConflictRule.PARENT_WINS,
            NodeBuilder::onConflict)
        .with("description", Setting::text, NodeBuilder::description)
        .with("keyRange", NodePlan::range, (node, ends) -> node.keyRange(ends[0], ends[1]));
    return on -> {
      tables.forEach(table -> Lookup.table(on, table.key()));
      return Node.root(on, name());
    };
  }

  private Function<Database, NodeBuilder> asChild(Section section) {
    String parent = section.require("parent").url();
    String key = Keys.one(section.require("key"));
    steps
        .when("blind", NodeBuilder::blind)
        .when("createMissingTables", NodeBuilder::createMissingTables);
    return on -> Node.child(on, name(), parent, key);
  }

  private static Child child(Setting entry) {
    Section section = entry.section(Form.CHILD);
    String[] keys = Keys.oneOrTwo(section.require("key"));
    Child child = entry.blame(() -> Child.named(entry.name(), keys[0]));
    return new Steps<Child>(section)
        .with("description", Setting::text, Child::description)
        .with("delay", Quantities::duration, Child::delay)
        .with("recordsPerRequest", Quantities::count, Child::recordsPerRequest)
        .with("keyRange", NodePlan::range, (ranged, ends) -> ranged.keyRange(ends[0], ends[1]))
        .applyTo(keys.length == 1 ? child : child.alsoKey(keys[1]));
  }

  private static long[] range(Setting setting) {
    if (setting.items().size() != 2) {
      throw setting.mistake("keyRange needs a first and a last key, such as [1000000, 1999999]");
    }
    return setting.items().stream().mapToLong(Quantities::number).toArray();
  }

  public String name() {
    return at.name();
  }

  /** Builds the node, and makes its active children those of the file. */
  public Node open(boolean listening) {
    return at.blame(
        () -> {
          NodeBuilder builder = steps.applyTo(begin.apply(database.get()));
          address.filter(present -> listening).ifPresent(builder::listen);
          Node node = builder.build();
          try {
            admitChildren(node);
            return node;
          } catch (RuntimeException e) {
            node.close();
            throw e;
          }
        });
  }

  private void admitChildren(Node node) {
    if (!children.isEmpty() && node.registry().isEmpty()) {
      node.sync();
    }
    children.values().forEach(node::register);
    for (NodeInfo child : node.status().children().stream().map(ChildStatus::node).toList()) {
      if (child.active() && !children.containsKey(child.name())) {
        node.deactivate(child.name());
      } else if (!child.active() && children.containsKey(child.name())) {
        node.activate(child.name());
      }
    }
  }
}
