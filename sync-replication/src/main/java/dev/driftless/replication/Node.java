package dev.driftless.replication;

import dev.driftless.core.SyncException;
import dev.driftless.jdbc.Database;
import dev.driftless.transport.channel.HttpAnswer;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.channel.Listener;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One database in a tree of replicating nodes. A child opens every connection: it pushes its
 * changes to its parent, and pulls the rest.
 *
 * <p>By default the later write of a row wins. A node is thread-safe, and several hosts can run it
 * on one database. Whoever builds it closes it; it does not close its database.
 */
public final class Node implements AutoCloseable {
  private final Site site;
  private final Keys keys;
  private final Adoption adoption;
  private final Intake intake;
  private final @Nullable Uplink uplink;
  private final Reception reception;
  private final Upkeep upkeep;
  private final Rounds rounds;
  private final AtomicBoolean started = new AtomicBoolean();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable Listener listener;
  private volatile Optional<String> lastError = Optional.empty();

  Node(Site site, Optional<String> url, @Nullable ParentLine parent) {
    this.site = site;
    this.keys = new Keys(site);
    this.adoption = new Adoption(site, keys, url);
    this.intake = new Intake(site, new LocalChanges(site));
    this.uplink = parent == null ? null : new Uplink(site, intake, parent, adoption);
    this.reception = new Reception(site, intake, uplink);
    this.upkeep = new Upkeep(site, intake);
    this.rounds = new Rounds(site, () -> round(false), upkeep::run);
  }

  void open(Child self, @Nullable Plan plan, @Nullable InetSocketAddress address) {
    if (!site.settings.secrets().sealing().isEmpty()) {
      site.store.change(site.registry::seal);
    }
    if (plan != null) {
      adoption.found(self, plan);
      intake.local().capture(true);
    }
    if (address != null) {
      listener = Listener.start(address, reception.server, site.settings.channel());
    }
  }

  /** Starts building the root of a tree, whose name has 1 to 6 letters, digits or underscores. */
  public static NodeBuilder root(Database database, String name) {
    return new NodeBuilder(database, name, null, null);
  }

  /**
   * Starts building a node that its parent has {@linkplain #register registered} with this name and
   * key. Its first round joins the tree.
   */
  public static NodeBuilder child(Database database, String name, String parentUrl, String key) {
    return new NodeBuilder(database, name, ParentLine.requireUrl(parentUrl), Key.parse(key));
  }

  /** A new random key for a child. */
  public static String newKey() {
    return Key.generate();
  }

  /**
   * Logs this node's changes and, unless it is the root, exchanges all that waits with its parent.
   *
   * @throws SyncException if that fails. Nothing is lost, and the next round goes on from there.
   */
  public void sync() {
    requireOpen();
    boolean more = round(true);
    while (more) {
      more = round(false);
    }
  }

  private boolean round(boolean thorough) {
    try {
      boolean more = uplink != null && uplink.round(thorough);
      if (uplink == null) {
        intake.local().capture(thorough);
      }
      lastError = Optional.empty();
      return more;
    } catch (RuntimeException e) {
      lastError = Optional.ofNullable(e.getMessage());
      throw e;
    }
  }

  /**
   * Keeps running rounds until it is closed. Once a minute it also {@linkplain #purge() purges} and
   * tries kept changes again. Failures are logged, and shown in {@link #status()}.
   */
  public void start() {
    requireOpen();
    if (started.compareAndSet(false, true)) {
      rounds.start();
    }
  }

  /** Answers the body of a child's POST, for a host that has a web server of its own. */
  public HttpAnswer handle(InputStream body) throws IOException {
    return reception.server.handle(body);
  }

  /** Where it {@linkplain NodeBuilder#listen listens}. */
  public InetSocketAddress address() {
    Listener open = listener;
    if (open == null) {
      throw new IllegalStateException(
          "Node " + site.settings.name() + " was built without listen(...)");
    }
    return open.address();
  }

  /** Gives this node another URL. Its children go by it after their next round. */
  public void url(String own) {
    adoption.moveTo(ParentLine.requireUrl(own));
  }

  /** Has this node call its parent at another URL from the next request on. */
  public void parentUrl(String url) {
    if (uplink == null) {
      throw new IllegalStateException("The root has no parent");
    }
    uplink.line.moveTo(ParentLine.requireUrl(url));
  }

  /**
   * Adds a child to the registry, or changes its key and settings. A child that is inactive stays
   * so. This node needs a URL, and must have joined the tree itself.
   */
  public NodeInfo register(Child child) {
    requireOpen();
    if (site.knownSetup().isEmpty() || adoption.url().isEmpty()) {
      throw new IllegalStateException(
          "Node "
              + site.settings.name()
              + " needs "
              + (adoption.url().isEmpty() ? "url(...)" : "a first sync()")
              + " before it can have children");
    }
    NodeInfo self = site.self();
    return site.store.take(turn -> site.registry.register(turn, self, child));
  }

  /** Refuses a child from now on. It stays in the registry, and no longer holds back the purge. */
  public void deactivate(String child) {
    NodeInfo known = site.child(child);
    site.store.change(
        turn -> site.registry.update(turn, known.id(), node -> node.activated(false)));
    reception.forget(known.name());
  }

  /**
   * Admits a child again. Its unsent changes come first, and then it reloads if the log has been
   * purged.
   */
  public void activate(String child) {
    NodeInfo known = site.child(child);
    site.store.change(turn -> site.registry.update(turn, known.id(), node -> node.activated(true)));
  }

  /** Has a child start from a new snapshot at its next round, after it has sent its changes. */
  public void reload(String child) {
    String name = site.child(child).name();
    site.store.change(turn -> turn.link(name).reloadAt = turn.mark());
  }

  /** This node, its children, and all nodes that its parent knows of, by global name. */
  public List<NodeInfo> registry() {
    return site.registry.content().nodes().values().stream()
        .sorted(Comparator.comparing(NodeInfo::globalName))
        .toList();
  }

  /**
   * Reads how this node and its children stand. Writes that wait in the triggers' queues are not
   * counted.
   */
  public NodeStatus status() {
    Head head = site.store.head();
    List<Logged> log = site.store.log().after(0).toList();
    List<ChildStatus> children =
        site.knownSetup().isEmpty()
            ? List.of()
            : site.children().stream()
                .map(
                    child -> {
                      Registry.Contact contact = site.registry.contact(child);
                      return new ChildStatus(
                          child,
                          Optional.of(contact.millis())
                              .filter(millis -> millis > 0)
                              .map(Instant::ofEpochMilli),
                          contact.received(),
                          contact.sent(),
                          records(
                              log,
                              logged ->
                                  logged.id() > contact.sent()
                                      && logged.isFor(child.name())
                                      && site.setup().plan().goesDown(logged.entry().table())));
                    })
                .toList();
    return new NodeStatus(
        head.pulled,
        records(
            log,
            logged -> uplink != null && logged.id() > head.pushed && logged.isFor(Logged.PARENT)),
        records(log, logged -> true),
        keepers().mapToLong(source -> new Kept(site.store.view, source).count()).sum(),
        children,
        lastError,
        site.notices());
  }

  private static long records(List<Logged> log, Predicate<Logged> counts) {
    return log.stream().filter(counts).mapToLong(logged -> logged.entry().count()).sum();
  }

  /**
   * Removes the entries of the log that the parent and all active children have confirmed, and
   * stores the children's positions.
   */
  public void purge() {
    upkeep.purge();
  }

  /** The writes that gave way to others at this node, oldest first. */
  public List<Loser> losers() {
    return Losers.all(site.store.view);
  }

  /** Removes the losers that were recorded before a time. */
  public void forgetLosers(Instant before) {
    site.store.change(turn -> Losers.forget(turn, before));
  }

  /** The changes that could not be applied at this node. */
  public List<KeptChange> kept() {
    return keepers()
        .flatMap(
            source ->
                new Kept(site.store.view, source)
                    .all()
                    .map(
                        change ->
                            new KeptChange(
                                change.entry().write(change.row(), Long.MAX_VALUE),
                                change.cause(),
                                Optional.of(source).filter(name -> !name.equals(Logged.HERE)),
                                change.entry().table(),
                                change.reason())))
        .toList();
  }

  /** Tries the kept changes again. Those that still cannot be applied stay kept. */
  public void replay() {
    intake.replay();
  }

  /**
   * Gives up a child's kept change, which becomes a loser. If its table flows down, the child gets
   * this node's row in its place.
   */
  public void discard(KeptChange change) {
    String child =
        change
            .child()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The other nodes have "
                            + change
                            + ". Mend the table and replay it, or change the row"));
    site.store.change(turn -> Corrections.discard(site, turn, child, change));
  }

  /**
   * A key from this node's range that it has not used, for a table whose key is one integer. Every
   * 1,000th call writes to the database. A table's keys must come from here or from its sequence,
   * not from both.
   */
  public long nextKey(String table) {
    return keys.next(table);
  }

  /**
   * Closes this node and removes its triggers. If it is built again, its tables are compared with
   * its parent's.
   */
  public void uninstall() {
    close();
    site.knownSetup().ifPresent(setup -> intake.local().uninstall());
  }

  private Stream<String> keepers() {
    return Stream.concat(
        Stream.of(Logged.HERE),
        site.knownSetup().stream().flatMap(setup -> site.children().stream()).map(NodeInfo::name));
  }

  private void requireOpen() {
    if (closed.get()) {
      throw new IllegalStateException("Node " + site.settings.name() + " is closed");
    }
  }

  /** Stops listening, and waits for what is being applied. The triggers go on recording changes. */
  @Override
  public void close() {
    if (!closed.compareAndSet(false, true)) {
      return;
    }
    rounds.stop();
    Optional.ofNullable(listener).ifPresent(Listener::close);
    Optional.ofNullable(uplink).ifPresent(Uplink::close);
    intake.local().close();
    reception.close();
    rounds.join();
  }
}
