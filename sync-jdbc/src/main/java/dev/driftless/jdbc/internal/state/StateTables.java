package dev.driftless.jdbc.internal.state;

import dev.driftless.core.ColumnType;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Digests;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.Ddl;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.internal.Connections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The two tables that hold the state of all pipelines of one schema. A pipeline's id is the start
 * of the SHA-256 of its name, so no collation can merge two names.
 */
final class StateTables {
  static final int FORMAT_VERSION = 1;

  private static final TableSchema PIPELINES =
      TableSchema.named("driftless_pipeline")
          .column("pipeline", Kind.INT64)
          .column("name", ColumnType.text(100))
          .column("format_version", Kind.INT32)
          .column("lease_token", Kind.INT64)
          .column("lease_expires", Kind.INT64)
          .identifiedBy("pipeline");

  private static final int SPACE_CHARACTERS = 64;
  private static final String ENTRIES = "driftless_state";

  private static final Pattern NAME = Pattern.compile("\\{(\\w+)}");

  private final Connections database;
  private final String schema;
  private final EntryKeys keys;
  private final Map<String, String> statements = new ConcurrentHashMap<>();
  private volatile boolean present;

  StateTables(Connections database, String schema) {
    this.database = database;
    this.schema = schema;
    this.keys = EntryKeys.of(database.dialect(), Long.BYTES + 2 * SPACE_CHARACTERS + Integer.BYTES);
  }

  /** A large value is cut into parts. The first of them says how many there are. */
  private TableSchema entries() {
    return TableSchema.named(ENTRIES)
        .column("pipeline", Kind.INT64)
        .column("space", ColumnType.text(SPACE_CHARACTERS))
        .column("entry", ColumnType.of(Kind.BINARY, keys.width(), ColumnType.ANY))
        .column("part", Kind.INT32)
        .column("parts", Kind.INT32)
        .column("content", Kind.BINARY)
        .identifiedBy("pipeline", "space", "entry", "part");
  }

  EntryKeys keys() {
    return keys;
  }

  static long id(String pipeline) {
    return Bytes.longAt(Digests.sha256(pipeline), 0);
  }

  String schema() {
    return schema;
  }

  Connections database() {
    return database;
  }

  /** A statement with each name in braces quoted, and each table put in the schema. */
  String sql(String template) {
    Dialect dialect = database.dialect();
    return statements.computeIfAbsent(
        template,
        absent ->
            NAME.matcher(template)
                .replaceAll(
                    name ->
                        Matcher.quoteReplacement(
                            Connections.isOwn(name.group(1))
                                ? dialect.quote(new TableName(schema, name.group(1)))
                                : dialect.quote(name.group(1)))));
  }

  boolean arePresent() {
    if (!present) {
      present = database.relations(schema).keySet().containsAll(List.of(PIPELINES.name(), ENTRIES));
    }
    return present;
  }

  /** Looks each time, since someone may drop the tables to start afresh. */
  void createIfAbsent() {
    Set<String> names = database.relations(schema).keySet();
    Ddl ddl = database.dialect().ddl();
    if (!names.contains(ENTRIES)) {
      TableName entries = new TableName(schema, ENTRIES);
      database.create(
          entries,
          Stream.concat(
                  ddl.createTable(entries, entries()).stream(),
                  ddl.storeUncompressed(entries, "content").stream())
              .toList());
    }
    if (!names.contains(PIPELINES.name())) {
      TableName pipelines = new TableName(schema, PIPELINES.name());
      database.create(pipelines, ddl.createTable(pipelines, PIPELINES));
    }
    present = true;
  }
}
