package dev.driftless.cdc.internal.queue;

import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.Part;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.cdc.internal.CdcDialects;
import dev.driftless.core.Backlog;
import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Digests;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One pipeline's objects in a source. All have names that start with a digest of the pipeline's and
 * end with one of their own text, so bringing them up to date is comparing two lists of names.
 */
public final class Installation {
  static final int FORMAT_VERSION = 1;

  /** The application's statements queue up behind DDL that waits, so it waits only briefly. */
  private static final Duration LOCK_WAIT = Duration.ofSeconds(1);

  private static final long BETWEEN_TRIES_MILLIS = 1000;

  /**
   * The objects as they are, and for each queue a text that changes if it was ever out of service.
   */
  public record Installed(List<Part> parts, Map<TableName, String> stamps) {}

  private final List<Source> sources;
  private final Connections database;
  private final Capture capture;
  private final String pipeline;
  private final String prefix;
  private final TableName register;

  private final boolean stamped;

  public Installation(List<Source> sources, String pipeline) {
    this(sources, pipeline, false);
  }

  /** One whose queued rows, if {@code stamped}, each come with a {@link Stamp}. */
  public Installation(List<Source> sources, String pipeline, boolean stamped) {
    this(sources, pipeline, stamped, home(sources, pipeline));
  }

  private Installation(List<Source> sources, String pipeline, boolean stamped, String home) {
    this.pipeline = pipeline;
    this.stamped = stamped;
    this.sources = sources;
    this.database = sources.get(0).database();
    this.capture = CdcDialects.of(database).capture();
    this.prefix = prefix(pipeline, home);
    this.register = register(pipeline, home);
  }

  /** Tenants in schemas of one database may each have a pipeline of this name. */
  private static String prefix(String pipeline, String home) {
    return "driftless_" + digest(pipeline + "\n" + home) + "_";
  }

  private static TableName register(String pipeline, String home) {
    return new TableName(home, prefix(pipeline, home) + "register");
  }

  /** The schema of the register: the one that has it already, or else the first by name. */
  private static String home(List<Source> sources, String pipeline) {
    List<String> schemas = schemas(sources);
    return schemas.size() == 1
        ? schemas.get(0)
        : schemas.stream()
            .filter(schema -> hasRegister(sources.get(0).database(), pipeline, schema))
            .findFirst()
            .orElse(schemas.get(0));
  }

  private static List<String> schemas(List<Source> sources) {
    return sources.stream().map(source -> source.name().schema()).distinct().sorted().toList();
  }

  private static boolean hasRegister(Connections database, String pipeline, String schema) {
    return database.relations(schema).containsKey(register(pipeline, schema).name());
  }

  /**
   * Removes the objects that are named after a schema in which the pipeline no longer has a table.
   *
   * @param earlier the tables that it followed at its last run
   */
  void leaveEarlierHome(Set<TableName> earlier) {
    List<String> schemas = schemas(sources);
    earlier.stream()
        .map(TableName::schema)
        .distinct()
        .filter(schema -> !schemas.contains(schema))
        .filter(schema -> database.read(database.dialect().catalog()::schemas).contains(schema))
        .filter(schema -> hasRegister(database, pipeline, schema))
        .forEach(schema -> new Installation(sources, pipeline, stamped, schema).uninstall());
  }

  private static String digest(String text) {
    return HexFormat.of().formatHex(Digests.sha256(text), 0, 5);
  }

  public Capture capture() {
    return capture;
  }

  boolean isStamped() {
    return stamped;
  }

  Connections database() {
    return database;
  }

  /**
   * The table with one row that says whose the queues are, and which unit was last acknowledged.
   */
  String register() {
    return database.dialect().quote(register);
  }

  /** Whether the register is there, and says that the queues are this owner's. */
  boolean isOwnedBy(long owner) {
    return hasRegister(database, pipeline, register.schema())
        && !database
            .read(tx -> tx.strings("SELECT 1 FROM " + register() + " WHERE owner_id = ?", owner))
            .isEmpty();
  }

  public List<QueueTable> queues() {
    return database.read(this::queues);
  }

  /** The {@linkplain Capture#pieces pieces} of each queue's table, by the queue's name. */
  Map<TableName, Set<String>> pieces(List<QueueTable> queues) {
    return database.read(
        tx ->
            queues.stream()
                .collect(Collectors.toMap(QueueTable::name, queue -> capture.pieces(tx, queue))));
  }

  private List<QueueTable> queues(Transaction tx) {
    return Source.describe(tx, sources).stream().map(this::queue).toList();
  }

  private QueueTable queue(Relation relation) {
    TableSchema schema = relation.schema();
    TableInfo table = relation.info();
    List<ColumnInfo> key = relation.columns(schema.key());
    boolean unique =
        table.indexes().stream()
            .anyMatch(
                index ->
                    index.unique()
                        && schema.key().containsAll(index.columns())
                        && (index.plain() || schema.key().equals(table.key())));
    if (!unique
        || (!schema.key().equals(table.key())
            && key.stream().anyMatch(column -> column.column().nullable()))) {
      throw new IllegalArgumentException(
          "A trigger queue needs a table with a primary key, which %s is not. Name a unique key of NOT NULL columns with identifiedBy(...)"
              .formatted(schema.name()));
    }
    if (table.traits().contains(TableInfo.Trait.NO_TRANSACTIONS)) {
      throw new IllegalArgumentException(
          "Table "
              + schema.name()
              + " has a storage engine without transactions, which a trigger queue needs");
    }
    String definition =
        schema.name()
            + key.stream()
                .map(column -> column.name() + " " + column.column().type().declaration())
                .toList();
    return new QueueTable(
        new TableName(table.name().schema(), prefix + digest(definition)), relation, key);
  }

  private List<Part> parts(Transaction tx, List<QueueTable> queues) {
    List<Part> parts = new ArrayList<>();
    parts.add(
        new Part(
            Part.Sort.TABLE,
            register,
            null,
            List.of(
                "CREATE TABLE "
                    + register()
                    + " (format_version INT NOT NULL PRIMARY KEY, owner_id %1$s NOT NULL, last_unit %1$s NOT NULL)"
                        .formatted(database.dialect().ddl().bigint()),
                "INSERT INTO "
                    + register()
                    + " VALUES ("
                    + FORMAT_VERSION
                    + ", 0, "
                    + database.dialect().sessions().clockMillis()
                    + ")")));
    queues.forEach(queue -> parts.addAll(capture.parts(tx, queue)));
    return parts;
  }

  private List<Part.Found> found(Transaction tx, List<Part> parts) {
    return Stream.concat(
            Stream.concat(parts.stream().map(Part::name), sources.stream().map(Source::name))
                .map(TableName::schema),
            capture.outlyingSchemas(tx, prefix, register.name()).stream())
        .distinct()
        .flatMap(schema -> capture.found(tx, schema, prefix).stream())
        .toList();
  }

  /** Makes what is missing or out of service, and removes what is no longer needed. */
  public Installed install(List<QueueTable> queues, Consumer<String> notices) {
    List<Part> parts = database.read(tx -> parts(tx, queues));
    List<Part.Found> found = database.read(tx -> found(tx, parts));
    List<Part> missing =
        parts.stream()
            .filter(part -> found.stream().noneMatch(f -> f.enabled() && f.part().is(part)))
            .toList();
    List<Part> stale =
        found.stream()
            .filter(f -> !f.enabled() || parts.stream().noneMatch(f.part()::is))
            .map(Part.Found::part)
            .toList();
    List<Part.Found> now = found;
    if (!missing.isEmpty() || !stale.isEmpty()) {
      try {
        drop(stale);
        missing.forEach(part -> patiently(tx -> create(part).forEach(tx::execute)));
      } catch (PassingFault e) {
        throw e;
      } catch (SyncException e) {
        throw new SyncException(
            "Cannot set up the triggers. A DBA can run installSql(...) instead. " + e.getMessage(),
            e);
      }
      notices.accept(
          "Made "
              + missing.size()
              + " and removed "
              + stale.size()
              + " triggers, functions and queue tables in the source");
      now = database.read(tx -> found(tx, parts));
    }
    Map<TableName, String> stamps = new HashMap<>();
    for (QueueTable queue : queues) {
      stamps.put(
          queue.name(),
          now.stream()
              .filter(f -> f.part().name().name().startsWith(queue.name().name()))
              .map(f -> f.part().name().name() + " " + f.stamp())
              .sorted()
              .collect(joining("\n")));
    }
    return new Installed(parts, stamps);
  }

  private List<String> create(Part part) {
    return capture.create(database.dialect(), part);
  }

  private List<String> dropStatements(List<Part> parts) {
    return parts.stream()
        .sorted(Comparator.comparing(Part::sort).reversed())
        .map(part -> capture.drop(database.dialect(), part))
        .distinct()
        .toList();
  }

  private void drop(List<Part> parts) {
    dropStatements(parts).forEach(statement -> patiently(tx -> tx.execute(statement)));
  }

  /**
   * Tries again and again for as long as a lock may be waited for, and lets others through in
   * between.
   */
  void patiently(Consumer<Transaction> ddl) {
    long deadline = System.nanoTime() + database.lockWait().toNanos();
    while (true) {
      boolean connected = false;
      try (Transaction tx = database.beginImpatient(LOCK_WAIT)) {
        connected = true;
        ddl.accept(tx);
        tx.commit();
        return;
      } catch (PassingFault e) {
        if (deadline - System.nanoTime() < 0
            || (!connected && !database.dialect().sessions().singleWriter())) {
          throw e;
        }
      }
      try {
        Thread.sleep(BETWEEN_TRIES_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SyncException("Interrupted while waiting to change the triggers", e);
      }
    }
  }

  public void uninstall() {
    drop(database.read(tx -> found(tx, partsIfAny(tx))).stream().map(Part.Found::part).toList());
  }

  /** A table that is gone, or can no longer be followed, must not keep its parts in place. */
  private List<Part> partsIfAny(Transaction tx) {
    List<Part> parts = parts(tx, List.of());
    for (Source source : sources) {
      if (tx.dialect()
          .catalog()
          .relations(tx, source.name().schema())
          .containsKey(source.name().name())) {
        try {
          parts.addAll(capture.parts(tx, queue(Source.describe(tx, List.of(source)).get(0))));
        } catch (IllegalArgumentException refused) {
          // Its parts are found by their names.
        }
      }
    }
    return parts;
  }

  public List<String> installStatements() {
    return database.read(
        tx ->
            parts(tx, queues(tx)).stream()
                .flatMap(
                    part ->
                        Stream.concat(create(part).stream(), capture.handOver(tx, part).stream()))
                .toList());
  }

  public List<String> uninstallStatements() {
    return database.read(
        tx -> {
          List<Part> parts = partsIfAny(tx);
          return dropStatements(
              Stream.concat(parts.stream(), found(tx, parts).stream().map(Part.Found::part))
                  .toList());
        });
  }

  /** Empty if the queues are not there. */
  public Optional<Backlog> backlog() {
    return database.read(
        tx -> {
          Set<TableName> present =
              found(tx, List.of()).stream()
                  .map(found -> found.part().name())
                  .collect(Collectors.toSet());
          long changes = 0;
          long millis = 0;
          for (QueueTable queue : queues(tx)) {
            if (!present.contains(queue.name())) {
              return Optional.empty();
            }
            long[] own =
                tx.query(
                        tx.dialect()
                            .selectValues(
                                "(SELECT COUNT(*) FROM %s k), (SELECT %s FROM %s)"
                                    .formatted(
                                        capture.keys(queue), capture.oldestMillis(), queue.sql())),
                        row -> new long[] {row.getLong(1), (long) row.getDouble(2)})
                    .get(0);
            changes += own[0];
            millis = Math.max(millis, own[1]);
          }
          return Optional.of(new Backlog(changes, Optional.of(Duration.ofMillis(millis))));
        });
  }
}
