package dev.driftless.replication;

import dev.driftless.core.SyncException;
import java.util.List;
import java.util.Optional;

/**
 * Makes a node's database fit the plan and the registry, whether the host or the parent gives them.
 * Thread-safe.
 */
final class Adoption {
  private final Site site;
  private final Keys keys;
  private volatile Optional<String> url;
  private volatile boolean adopted;

  Adoption(Site site, Keys keys, Optional<String> url) {
    this.site = site;
    this.keys = keys;
    this.url =
        url.or(
            () ->
                site.knownSetup()
                    .flatMap(setup -> site.node(setup.globalName()))
                    .flatMap(NodeInfo::url));
  }

  Optional<String> url() {
    return url;
  }

  void moveTo(String other) {
    url = Optional.of(other);
    if (site.knownSetup().isPresent()) {
      long id = site.self().id();
      site.store.change(
          turn ->
              site.registry.update(turn, id, self -> self.reporting(url, site.settings.blind())));
    }
  }

  /**
   * Of what the parent need not send again. After a start it sends all, so that the tables are
   * checked.
   */
  long digest() {
    return adopted ? site.setup().digest() : 0;
  }

  void found(Child self, Plan plan) {
    store(new Setup(self.name, plan, 0, List.of()), List.of(self.under(null)));
  }

  void adopt(Protocol.Tree tree) {
    String name = tree.parent() + "." + site.settings.name();
    site.knownSetup()
        .map(Setup::globalName)
        .filter(known -> !known.equals(name))
        .ifPresent(
            known -> {
              throw new SyncException(
                  "This database is node %s, and cannot be a child of %s"
                      .formatted(known, tree.parent()));
            });
    store(
        site.knownSetup()
            .map(known -> known.with(tree.plan(), tree.digest()))
            .orElseGet(() -> new Setup(name, tree.plan(), tree.digest(), List.of())),
        tree.nodes().stream().filter(node -> !node.globalName().startsWith(name + ".")).toList());
  }

  private void store(Setup setup, List<NodeInfo> nodes) {
    Plan plan = setup.plan();
    site.requireFiltered(plan);
    Optional<Plan> before = site.knownSetup().map(Setup::plan);
    NodeInfo self =
        nodes.stream()
            .filter(node -> node.globalName().equals(setup.globalName()))
            .findAny()
            .orElseThrow();
    if (!site.settings.blind()
        && (!adopted
            || !before.equals(Optional.of(plan))
            || !self.keyRange().equals(site.self().keyRange()))) {
      Tables tables = new Tables(site.settings.db(), plan, false);
      if (site.settings.createMissing()) {
        tables.createMissing();
      }
      plan.tables().keySet().forEach(tables::get);
      self.keyRange()
          .ifPresent(range -> keys.confine(tables, range, !site.settings.root() && url.isEmpty()));
    }
    site.store.change(
        turn -> {
          setup.store(turn.state);
          site.registry.put(
              turn,
              nodes.stream()
                  .map(
                      node -> node.equals(self) ? node.reporting(url, site.settings.blind()) : node)
                  .toList());
          if (!before.map(Plan::flows).equals(Optional.of(plan.flows()))) {
            // The entries of a table that did not flow up have been passed over.
            turn.head.indexed = turn.log().start(turn.head);
            if (site.settings.root()) {
              turn.reset();
            }
          }
        });
    site.reread();
    adopted = true;
  }
}
