package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Row;
import dev.driftless.jdbc.Database;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.channel.Key;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Node}. For one thread. */
public final class NodeBuilder {
  /** The most bytes in a request, and so in a row. */
  private static final int MAX_BYTES = 256 << 20;

  private final Database db;
  private final @Nullable String parentUrl;
  private final @Nullable Key key;
  private final Map<String, Flow> flows = new LinkedHashMap<>();
  private final Map<String, BiPredicate<NodeInfo, Row>> filters =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private Child self;
  private Optional<String> url = Optional.empty();
  private @Nullable InetSocketAddress address;
  private @Nullable ConflictRule rule;
  private Function<String, @Nullable String> macros = name -> null;
  private ChannelOptions channel = ChannelOptions.DEFAULT.maxBytes(MAX_BYTES);
  private Secrets secrets = new Secrets(List.of());
  private boolean blind;
  private boolean createMissing;
  private long skew;

  NodeBuilder(Database db, String name, @Nullable String parentUrl, @Nullable Key key) {
    this.db = db;
    this.self = Child.unkeyed(name);
    this.parentUrl = parentUrl;
    this.key = key;
  }

  private void requireRoot(String method) {
    if (key != null) {
      throw new IllegalStateException(method + " is for the root. A child is told by its parent");
    }
  }

  /** Replicates a table with a primary key. Only the root names tables. */
  public NodeBuilder table(String name, Flow flow) {
    requireRoot("table(...)");
    if (flows.put(name, requireNonNull(flow)) != null) {
      throw new IllegalArgumentException("Table " + name + " is named twice");
    }
    return this;
  }

  /** Describes the root for people. */
  public NodeBuilder description(String text) {
    requireRoot("description(...)");
    self = self.description(text);
    return this;
  }

  /** Keeps the integer keys that the root generates within a range. */
  public NodeBuilder keyRange(long first, long last) {
    requireRoot("keyRange(...)");
    self = self.keyRange(first, last);
    return this;
  }

  /**
   * Says which rows of a table each of this node's children gets, and may change. The test must be
   * deterministic and thread-safe. After changing it, {@linkplain Node#reload reload} them.
   */
  public NodeBuilder rows(String table, BiPredicate<NodeInfo, Row> isFor) {
    filters.merge(table, requireNonNull(isFor), BiPredicate::and);
    return this;
  }

  /**
   * The default is the root's rule, which is {@link ConflictRule#LATER_WINS} unless set. A callback
   * has to be given to every parent.
   */
  public NodeBuilder onConflict(ConflictRule decide) {
    rule = requireNonNull(decide);
    return this;
  }

  /**
   * Where children reach this node. It may hold macros such as {@code ${host}}, which each child
   * resolves.
   */
  public NodeBuilder url(String own) {
    url = Optional.of(ParentLine.requireUrl(own));
    return this;
  }

  /**
   * Serves children on a socket of its own. Without this, the host's web server can call {@link
   * Node#handle}.
   */
  public NodeBuilder listen(InetSocketAddress socket) {
    address = requireNonNull(socket);
    return this;
  }

  /** Gives the value of each macro in the parent's URL, or null. It is asked at every request. */
  public NodeBuilder macros(Function<String, @Nullable String> values) {
    macros = requireNonNull(values);
    return this;
  }

  /** Has this node only relay. It needs no table of the application's. */
  public NodeBuilder blind() {
    if (key == null) {
      throw new IllegalStateException(
          "The root cannot be blind, since snapshots start from its tables");
    }
    blind = true;
    return this;
  }

  /** Creates a replicated table that this node lacks, with its columns and primary key. */
  public NodeBuilder createMissingTables() {
    createMissing = true;
    return this;
  }

  /** The longest wait for an answer, and for each 64 KiB of one. The default is 60 s. */
  public NodeBuilder timeout(Duration time) {
    channel = channel.timeout(time);
    return this;
  }

  /** The certificate with which this node listens, and those that it trusts in its parent. */
  public NodeBuilder tls(SSLContext context) {
    channel = channel.tls(context);
    return this;
  }

  /**
   * Encrypts the keys of this node's children in its registry, so that whoever reads the database
   * or a backup cannot pass for one of them. Keys that are there already are sealed at {@link
   * #build}.
   *
   * @param present as from {@link Node#newKey()}, and kept outside the database
   * @param earlier those that may have sealed them so far
   */
  public NodeBuilder sealKeysWith(String present, String... earlier) {
    secrets =
        new Secrets(Stream.concat(Stream.of(present), Stream.of(earlier)).map(Key::parse).toList());
    return this;
  }

  /** Lets a test have a database whose clock is wrong. */
  NodeBuilder skew(Duration ahead) {
    skew = ahead.toMillis();
    return this;
  }

  /**
   * Creates the node's own tables, and starts listening if that was asked for. The root also
   * installs its triggers. A child does not call its parent yet.
   */
  public Node build() {
    if (key == null && flows.isEmpty()) {
      throw new IllegalStateException("The root needs at least one table(...)");
    }
    Plan plan =
        key == null
            ? Plan.of(db, flows, Objects.requireNonNullElse(rule, ConflictRule.LATER_WINS))
            : null;
    Site site =
        new Site(
            new Settings(
                db,
                self.name,
                key == null,
                blind,
                createMissing,
                rule,
                Map.copyOf(filters),
                macros,
                channel,
                secrets,
                skew));

    Node node =
        new Node(
            site, url, key == null ? null : new ParentLine(site, requireNonNull(parentUrl), key));
    try {
      node.open(self, plan, address);
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }
}
