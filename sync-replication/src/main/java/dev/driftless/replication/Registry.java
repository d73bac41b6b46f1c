package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.write.KeyedTable;
import dev.driftless.transport.channel.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of nodes: this one, its children, and all that its parent knows of. Thread-safe. */
final class Registry {
  private static final Duration FRESH = Duration.ofSeconds(1);

  /** The columns that replicate down. */
  private static final TableSchema SHARED =
      TableSchema.named("driftless_node")
          .column("id", Kind.INT64)
          .column("format_version", Kind.INT32)
          .column("name", ColumnType.text(6))
          .column("global_name", ColumnType.text(40))
          .column("parent_id", Kind.INT64)
          .column("description", ColumnType.text(255))
          .column("url", ColumnType.text(1000))
          .column("active", Kind.INT32)
          .column("blind", Kind.INT32)
          .column("records_per_request", Kind.INT32)
          .column("delay_millis", Kind.INT64)
          .column("first_key", Kind.INT64)
          .column("last_key", Kind.INT64)
          .identifiedBy("id");

  private static final TableSchema ID = SHARED.select(SHARED.keyPositions());
  private static final TableSchema KEYS = ID.column("secret", ColumnType.text(255));
  private static final TableSchema POSITIONS =
      ID.column("last_contact", Kind.INT64)
          .column("last_received", Kind.INT64)
          .column("last_sent", Kind.INT64);

  /**
   * What a parent has seen of a child. It serves people and the purge, and nothing goes wrong if it
   * is out of date.
   */
  record Contact(long millis, long received, long sent) {
    static final Contact NONE = new Contact(0, 0, 0);
  }

  /** The table at one moment. */
  record Content(
      Map<Long, NodeInfo> nodes,
      Map<Long, List<Key>> keys,
      Map<Long, Contact> contacts,
      long readAt) {}

  private record Cached(Content content, long changes) {}

  private final Connections database;
  private final KeyedTable table;
  private final Secrets secrets;
  private final Map<Long, Contact> contacts = new ConcurrentHashMap<>();
  private final AtomicLong changes = new AtomicLong();
  private volatile @Nullable Cached cached;

  Registry(Database db, Secrets secrets) {
    this.secrets = secrets;
    List<Column> columns =
        Stream.of(SHARED, KEYS, POSITIONS)
            .flatMap(part -> part.columns().stream())
            .distinct()
            .toList();
    database = db.connections();
    table =
        KeyedTable.own(
            database, db.schemaName(), new TableSchema(SHARED.name(), columns, SHARED.key(), true));
  }

  /** As it was up to a second ago, with all of this host's changes. */
  Content content() {
    long before = changes.get();
    Cached known = cached;
    if (known == null
        || known.changes() != before
        || System.nanoTime() - known.content().readAt() > FRESH.toNanos()) {
      known = new Cached(database.read(this::read), before);
      cached = known;
    }
    return known.content();
  }

  Content read(Transaction tx) {
    Content content =
        new Content(new TreeMap<>(), new HashMap<>(), new HashMap<>(), System.nanoTime());
    table.scan(
        tx,
        table.schema(),
        page ->
            page.forEach(
                row -> {
                  NodeInfo node = node(row);
                  content.nodes().put(node.id(), node);
                  content
                      .keys()
                      .put(
                          node.id(),
                          Stream.ofNullable(row.getString("secret"))
                              .map(stored -> secrets.read(node, stored))
                              .flatMap(Pattern.compile(" ")::splitAsStream)
                              .map(Key::parse)
                              .toList());
                  content
                      .contacts()
                      .put(
                          node.id(),
                          new Contact(
                              number(row, "last_contact"),
                              number(row, "last_received"),
                              number(row, "last_sent")));
                }));
    return content;
  }

  private static long number(Row row, String column) {
    return Objects.requireNonNullElse(row.getLong(column), 0L);
  }

  static NodeInfo node(Row row) {
    if (number(row, "format_version") != Encoding.VERSION) {
      throw new SyncException(
          "Table %s has format version %s, but this release reads %s. Upgrade Driftless"
              .formatted(SHARED.name(), number(row, "format_version"), Encoding.VERSION));
    }
    return new NodeInfo(
        number(row, "id"),
        requireNonNull(row.getString("name")),
        requireNonNull(row.getString("global_name")),
        row.isNull("parent_id") ? OptionalLong.empty() : OptionalLong.of(number(row, "parent_id")),
        Objects.requireNonNullElse(row.getString("description"), ""),
        Optional.ofNullable(row.getString("url")),
        number(row, "active") == 1,
        number(row, "blind") == 1,
        (int) number(row, "records_per_request"),
        Duration.ofMillis(number(row, "delay_millis")),
        row.isNull("first_key")
            ? Optional.empty()
            : Optional.of(new KeyRange(number(row, "first_key"), number(row, "last_key"))));
  }

  static Rows rows(Collection<NodeInfo> nodes) {
    return Rows.of(
        SHARED,
        nodes.stream()
            .map(
                node ->
                    SHARED.row(
                        node.id(),
                        Encoding.VERSION,
                        node.name(),
                        node.globalName(),
                        node.parentId().isPresent() ? (Object) node.parentId().getAsLong() : null,
                        node.description().isEmpty() ? null : node.description(),
                        node.url().orElse(null),
                        node.active() ? 1 : 0,
                        node.blind() ? 1 : 0,
                        node.recordsPerRequest(),
                        node.delay().toMillis(),
                        node.keyRange().map(KeyRange::first).orElse(null),
                        node.keyRange().map(KeyRange::last).orElse(null)))
            .toList());
  }

  void put(Turn turn, Collection<NodeInfo> nodes) {
    table.upsert(turn.tx, rows(nodes));
    turn.tx.afterwards(changes::incrementAndGet);
  }

  List<NodeInfo> children(Transaction tx, String parent) {
    return read(tx).nodes().values().stream().filter(node -> node.isChildOf(parent)).toList();
  }

  void update(Turn turn, long id, UnaryOperator<NodeInfo> change) {
    put(turn, List.of(change.apply(requireNonNull(read(turn.tx).nodes().get(id)))));
  }

  NodeInfo register(Turn turn, NodeInfo parent, Child child) {
    Map<Long, NodeInfo> nodes = read(turn.tx).nodes();
    NodeInfo fresh = child.under(parent);
    for (NodeInfo other : nodes.values()) {
      if (other.id() != fresh.id()
          && fresh
              .keyRange()
              .flatMap(range -> other.keyRange().filter(range::overlaps))
              .isPresent()) {
        throw new IllegalArgumentException(
            "The key range of " + fresh.globalName() + " overlaps that of " + other.globalName());
      }
    }
    if (nodes.values().stream().noneMatch(other -> other.isChildOf(parent.globalName()))) {
      // A node without children does not log what comes from its parent.
      turn.reset();
    }
    NodeInfo known = nodes.getOrDefault(fresh.id(), fresh);
    NodeInfo node = fresh.reporting(known.url(), known.blind()).activated(known.active());
    put(turn, List.of(node));
    table.upsert(
        turn.tx,
        Rows.of(
            KEYS, List.of(KEYS.row(node.id(), secrets.write(node, String.join(" ", child.keys))))));
    return node;
  }

  /** Stores the children's keys anew, sealed with the present key. */
  void seal(Turn turn) {
    List<Row> sealed = new ArrayList<>();
    table.scan(
        turn.tx,
        table.schema(),
        page ->
            page.forEach(
                row -> {
                  String stored = row.getString("secret");
                  if (stored != null) {
                    NodeInfo child = node(row);
                    sealed.add(
                        KEYS.row(child.id(), secrets.write(child, secrets.read(child, stored))));
                  }
                }));
    table.upsert(turn.tx, Rows.of(KEYS, sealed));
  }

  Contact contact(NodeInfo child) {
    Contact stored = content().contacts().getOrDefault(child.id(), Contact.NONE);
    Contact seen = contacts.getOrDefault(child.id(), Contact.NONE);
    return seen.millis() >= stored.millis() ? seen : stored;
  }

  void note(NodeInfo child, Contact contact) {
    contacts.put(child.id(), contact);
  }

  /** Writes the contacts that are newer than the table's. */
  void storeContacts(Turn turn) {
    Map<Long, Contact> stored = read(turn.tx).contacts();
    table.upsert(
        turn.tx,
        Rows.of(
            POSITIONS,
            contacts.entrySet().stream()
                .filter(
                    seen ->
                        stored.containsKey(seen.getKey())
                            && seen.getValue().millis() >= stored.get(seen.getKey()).millis()
                            && !seen.getValue().equals(stored.get(seen.getKey())))
                .map(
                    seen ->
                        POSITIONS.row(
                            seen.getKey(),
                            seen.getValue().millis(),
                            seen.getValue().received(),
                            seen.getValue().sent()))
                .toList()));
  }
}
