package dev.driftless.replication;

import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.transport.channel.ChannelServer;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Admits the requests of a node's children, and hands each to its {@link Downlink}. Thread-safe.
 */
final class Reception implements AutoCloseable {
  /** Bounds the connections and the memory that requests take, however many children there are. */
  private static final int AT_ONCE = 8;

  /** The requests of one child that are answered in turn. It may run on several hosts. */
  private static final int OF_ONE_CHILD = 3;

  private record Published(Protocol.Tree tree, long digest) {}

  final ChannelServer server;
  private final Site site;
  private final Intake intake;
  private final @Nullable Uplink uplink;
  private final Map<String, Downlink> links = new ConcurrentHashMap<>();
  private final Map<String, Semaphore> places = new ConcurrentHashMap<>();
  private final Semaphore room = new Semaphore(AT_ONCE, true);
  private volatile @Nullable Published published;
  private volatile boolean closed;

  Reception(Site site, Intake intake, @Nullable Uplink uplink) {
    this.site = site;
    this.intake = intake;
    this.uplink = uplink;
    this.server = new ChannelServer(this::keys, this::answer, site.settings.channel());
  }

  private List<Key> keys(String caller) {
    return site.knownSetup()
        .map(
            setup ->
                site.registry
                    .content()
                    .keys()
                    .getOrDefault(NodeInfo.idOf(setup.globalName() + "." + caller), List.of()))
        .filter(keys -> !caller.contains("."))
        .orElse(List.of());
  }

  /** A child that gives up on a slow request and asks again must not fill the room. */
  private byte[] answer(String caller, byte[] request) {
    long arrived = System.nanoTime();
    Semaphore own = places.computeIfAbsent(caller, name -> new Semaphore(OF_ONE_CHILD));
    if (!own.tryAcquire()) {
      throw new PassingFault(
          "Node "
              + site.settings.name()
              + " is still at work on an earlier request of "
              + caller
              + ", such as one for a snapshot");
    }
    try {
      synchronized (own) {
        return admit(caller, request, arrived);
      }
    } finally {
      own.release();
    }
  }

  private byte[] admit(String caller, byte[] request, long arrived) {
    room.acquireUninterruptibly();
    try {
      if (closed) {
        throw new PassingFault("Node " + site.settings.name() + " is closed");
      }
      NodeInfo child = site.child(caller);
      if (!child.active()) {
        throw new SyncException("Node " + child.globalName() + " is inactive");
      }
      if (!site.settings.root() && site.store.head().pulled == 0) {
        throw new PassingFault("Node " + site.globalName() + " has not joined its own parent yet");
      }
      site.rule();
      return answer(child, Encoding.open(request, site.settings.channel().maxBytes()), arrived);
    } catch (StartOver e) {
      throw new PassingFault(String.valueOf(e.getMessage()), e);
    } finally {
      room.release();
    }
  }

  private byte[] answer(NodeInfo child, WireReader in, long arrived) {
    Downlink link =
        links.computeIfAbsent(child.name(), name -> new Downlink(site, intake, uplink, name));
    WireWriter out = Encoding.begin();
    switch (in.nextByte()) {
      case Protocol.HELLO ->
          link.hello(child, Protocol.Hello.read(in), this::treeUnless)
              .write(out)
              .putLong(site.store.now())
              .putLong(System.nanoTime() - arrived);
      case Protocol.REWIND -> link.rewind(child, Protocol.Rewind.read(in));
      case Protocol.PUSH ->
          link.push(
                  child,
                  Cursor.read(in),
                  in.nextList(() -> Entry.read(in, site.settings.channel().maxBytes())))
              .write(out);
      case Protocol.PULL -> link.pull(child, Protocol.Ask.read(in)).write(out);
      case Protocol.CONFIRM -> link.confirm(child, in.nextLong());
      default -> throw new SyncException("The request is of no kind that a node knows");
    }
    return out.finishUncompressed();
  }

  private Optional<Protocol.Tree> treeUnless(long digest) {
    Protocol.Tree tree =
        new Protocol.Tree(
            site.globalName(),
            site.setup().plan(),
            List.copyOf(site.registry.content().nodes().values()));
    Published known = published;
    if (known == null || !known.tree().equals(tree)) {
      known = new Published(tree, tree.digest());
      published = known;
    }
    return known.digest() == digest ? Optional.empty() : Optional.of(tree);
  }

  /** Drops what waits in temporary files for a child. */
  void forget(String child) {
    Optional.ofNullable(links.get(child)).ifPresent(Downlink::close);
  }

  /** Waits for the requests in progress. */
  @Override
  public void close() {
    closed = true;
    room.acquireUninterruptibly(AT_ONCE);
    room.release(AT_ONCE);
    links.values().forEach(Downlink::close);
  }
}
