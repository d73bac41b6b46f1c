package dev.driftless.replication;

import dev.driftless.core.PassingFault;
import dev.driftless.core.Row;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.Names;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all parts of a node share. Thread-safe. */
final class Site {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final int NOTICES = 100;

  final Settings settings;
  final Store store;
  final Registry registry;
  final Versions versions;
  private final Deque<String> notices = new ArrayDeque<>();
  private volatile @Nullable Setup setup;
  private volatile @Nullable Tables tables;

  Site(Settings settings) {
    this.settings = settings;
    this.store = new Store(settings.db(), settings.skew());
    Optional<Setup> stored = Setup.read(store.view);
    String name = stored.map(Setup::globalName).orElse(null);
    if (name != null
        && !(settings.root()
            ? name.equals(settings.name())
            : name.endsWith("." + settings.name()))) {
      throw new IllegalStateException(
          "This database is node %s, and cannot also be %s %s"
              .formatted(name, settings.root() ? "the root" : "the child", settings.name()));
    }
    stored.filter(known -> !settings.root()).ifPresent(known -> requireFiltered(known.plan()));
    this.registry = new Registry(settings.db(), settings.secrets());
    this.versions = new Versions(settings.db());
    this.setup = stored.orElse(null);
    if (name != null && node(name).filter(self -> self.blind() != settings.blind()).isPresent()) {
      throw new IllegalStateException(
          "Node "
              + name
              + " has joined "
              + (settings.blind() ? "without" : "with")
              + " blind(), and must stay so. Join with a new database instead");
    }
  }

  Optional<Setup> knownSetup() {
    return Optional.ofNullable(setup);
  }

  Setup setup() {
    if (setup == null) {
      reread();
    }
    return knownSetup()
        .orElseThrow(
            () -> new PassingFault("Node " + settings.name() + " has not reached its parent yet"));
  }

  /** Takes in what this host or another has stored. */
  void reread() {
    Setup stored = Setup.read(store.view).orElse(null);
    if (!Objects.equals(stored, setup)) {
      setup = stored;
      forgetTables();
    }
  }

  Tables tables() {
    Plan plan = setup().plan();
    Tables known = tables;
    if (known == null || !known.plan.equals(plan)) {
      known = new Tables(settings.db(), plan, settings.blind());
      tables = known;
    }
    return known;
  }

  /** Has the tables looked at anew, as their columns may have changed. */
  void forgetTables() {
    tables = null;
  }

  String globalName() {
    return setup().globalName();
  }

  NodeInfo self() {
    return node(globalName())
        .orElseThrow(() -> new PassingFault("The registry lacks node " + globalName()));
  }

  Optional<NodeInfo> node(String globalName) {
    return Optional.ofNullable(registry.content().nodes().get(NodeInfo.idOf(globalName)));
  }

  List<NodeInfo> children() {
    String own = globalName();
    return registry.content().nodes().values().stream()
        .filter(node -> node.isChildOf(own))
        .sorted(Comparator.comparing(NodeInfo::name))
        .toList();
  }

  NodeInfo child(String name) {
    return node(globalName() + "." + Child.shortName(name))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Node " + globalName() + " has no child named " + name));
  }

  /** Whether this node's own changes of a table go anywhere. */
  boolean follows(String table) {
    Plan plan = setup().plan();
    return !settings.blind() && (settings.root() ? plan.goesDown(table) : plan.goesUp(table));
  }

  /** A mistyped name would let every row through. */
  void requireFiltered(Plan plan) {
    settings
        .filters()
        .keySet()
        .forEach(table -> Names.require(plan.tables().keySet(), table, "replicated table"));
  }

  /** The test that a table's rows pass if they are a child's, if it has one. */
  Optional<Predicate<Row>> filter(String table, NodeInfo child) {
    return Names.match(settings.filters().keySet(), table, "table with a row filter")
        .map(settings.filters()::get)
        .map(filter -> row -> filter.test(child, row));
  }

  ConflictRule rule() {
    ConflictRule own = settings.rule();
    if (own != null) {
      return own;
    }
    if (setup().plan().rule().equals(Plan.CALLBACK)) {
      throw new SyncException(
          "The root resolves conflicts with a callback, so node "
              + globalName()
              + " needs onConflict(...) too");
    }
    return StandardRule.valueOf(setup().plan().rule());
  }

  void notice(String text) {
    LOG.warn("Node {}: {}", settings.name(), text);
    synchronized (notices) {
      if (notices.size() == NOTICES) {
        notices.remove();
      }
      notices.add(text);
    }
  }

  List<String> notices() {
    synchronized (notices) {
      return List.copyOf(notices);
    }
  }
}
