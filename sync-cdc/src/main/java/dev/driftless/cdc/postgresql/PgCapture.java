package dev.driftless.cdc.postgresql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.IdRanges;
import dev.driftless.cdc.dialect.Part;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads and tends the queues that {@link PgTriggers} fills. */
final class PgCapture implements Capture {
  /**
   * Below this, scanning a queue's empty pages costs less than the lock that cutting them takes.
   */
  private static final int LARGE_BYTES = 4 << 20;

  @Override
  public List<Part> parts(Transaction tx, QueueTable queue) {
    return new PgTriggers(tx, queue).parts();
  }

  /** A catalog row's xmin changes when a trigger is turned off, even if it is on again by now. */
  @Override
  public List<Part.Found> found(Transaction tx, String schema, String prefix) {
    return tx.query(
        """
        WITH s AS (SELECT oid, nspname, CAST(? AS text) AS prefix FROM pg_namespace WHERE nspname = ?)
        SELECT 'TABLE', nspname, relname, NULL, true, CAST(relfilenode AS text)
        FROM s JOIN pg_class ON relnamespace = s.oid AND relkind = 'r' AND starts_with(relname, prefix)
        UNION ALL
        SELECT 'FUNCTION', nspname, proname, NULL, true, CAST(p.xmin AS text)
        FROM s JOIN pg_proc p ON pronamespace = s.oid AND starts_with(proname, prefix)
        UNION ALL
        SELECT 'TRIGGER', nspname, tgname, CAST(relname AS text),
          NOT EXISTS (SELECT FROM pg_trigger o WHERE o.tgname = t.tgname AND o.tgenabled <> 'A'),
          CAST(t.xmin AS text)
        FROM s JOIN pg_class c ON relnamespace = s.oid
        JOIN pg_trigger t ON tgrelid = c.oid AND tgparentid = 0 AND starts_with(tgname, prefix)
        """,
        Part.Found::read,
        prefix,
        schema);
  }

  @Override
  public String drop(Dialect dialect, Part part) {
    return switch (part.sort()) {
      case SEQUENCE, TABLE -> Capture.super.drop(dialect, part);
      case FUNCTION -> Capture.super.drop(dialect, part) + "() CASCADE";
      case TRIGGER ->
          "DROP TRIGGER IF EXISTS "
              + dialect.quote(part.name().name())
              + " ON "
              + dialect.quote(requireNonNull(part.on()));
    };
  }

  @Override
  public List<String> handOver(Transaction tx, Part part) {
    if (part.sort() != Part.Sort.TABLE) {
      return List.of();
    }

    String user = tx.dialect().quote(tx.strings("SELECT current_user").get(0));
    return List.of(
        "GRANT SELECT, UPDATE, DELETE ON " + tx.dialect().quote(part.name()) + " TO " + user);
  }

  /**
   * A rewrite or TRUNCATE gives a table a new file, and a partition has its own copy of each
   * trigger. A column that is dropped and added again looks as before, but has lost its values.
   */
  @Override
  public Set<String> pieces(Transaction tx, QueueTable queue) {
    return Set.copyOf(
        tx.strings(
            """
            SELECT concat_ws(' ', oid, relfilenode,
              (SELECT count(*) FROM pg_attribute WHERE attrelid = c.oid AND attisdropped), (
              SELECT string_agg(CAST(t.xmin AS text), ' ' ORDER BY tgname) FROM pg_trigger t
              WHERE tgrelid = c.oid AND starts_with(tgname, ?)))
            FROM pg_class c WHERE oid IN (%s)
            """
                .formatted(PgCdc.tree(queue.table())),
            queue.name().name()));
  }

  /** True for a partition that got its triggers, and no rows, in the transaction that made it. */
  @Override
  public boolean wasAlwaysCaptured(Transaction tx, String piece) {
    record Born(String name, String xid) {}
    return tx
        .query(
            """
            SELECT CAST(CAST(c.oid AS regclass) AS text), CAST(y.xmin AS text)
            FROM pg_class c JOIN pg_type y ON y.oid = c.reltype
            WHERE c.oid = CAST(? AS oid) AND relfilenode IN (0, c.oid) AND relispartition
              AND NOT EXISTS (SELECT FROM pg_trigger t WHERE tgrelid = c.oid AND tgparentid <> 0 AND NOT t.xmin = y.xmin)
              AND has_table_privilege(c.oid, 'SELECT')
            """,
            row -> new Born(row.getString(1), row.getString(2)),
            piece.substring(0, piece.indexOf(' ')))
        .stream()
        .anyMatch(
            born ->
                tx.strings(
                        "SELECT 1 FROM " + born.name() + " WHERE xmin = CAST(? AS xid) LIMIT 1",
                        born.xid())
                    .isEmpty());
  }

  @Override
  public String watch(Dialect dialect, List<Part> parts, List<QueueTable> queues) {
    String names =
        queues.stream()
            .flatMap(queue -> Stream.of(queue.table(), queue.name()))
            .map(name -> "to_regclass(" + PgCdc.literal(dialect.quote(name)) + ")")
            .collect(joining(", "));
    return """
        WITH RECURSIVE tree(oid) AS (
          SELECT CAST(r AS oid) FROM unnest(ARRAY[%s]) r
          UNION SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid)
        SELECT md5(string_agg(concat_ws(' ', c.oid, relfilenode, relispartition,
          ARRAY(SELECT CAST(t.xmin AS text) FROM pg_trigger t WHERE tgrelid = c.oid ORDER BY tgname),
          ARRAY(SELECT CAST(a.xmin AS text) FROM pg_attribute a WHERE attrelid = c.oid ORDER BY attnum)), ',' ORDER BY c.oid))
        FROM tree JOIN pg_class c USING (oid)
        """
        .formatted(names);
  }

  @Override
  public boolean missesTruncate() {
    return false;
  }

  /**
   * Every transaction that has ended for this snapshot. An entry past those came with a dump from
   * another server, and is named alone.
   */
  @Override
  public IdRanges visible(Transaction tx, QueueTable queue) {
    IdRanges ranges = new IdRanges();
    long next = 0;
    for (long[] mark :
        tx.query(
            """
            WITH s AS (SELECT txid_current_snapshot() AS s)
            SELECT txid_snapshot_xip(s), 0 FROM s UNION SELECT txid_snapshot_xmax(s), 0 FROM s
            UNION SELECT driftless_id, 1 FROM %s, s WHERE driftless_id >= txid_snapshot_xmax(s) ORDER BY 2, 1
            """
                .formatted(queue.sql()),
            row -> new long[] {row.getLong(1), row.getLong(2)})) {
      if (mark[1] == 1) {
        ranges.add(mark[0], mark[0]);
      } else if (next < mark[0]) {
        ranges.add(next, mark[0] - 1);
      }
      next = mark[0] + 1;
    }
    return ranges;
  }

  /** One scan, with a binary search for each entry: an odd bucket lies within a range. */
  @Override
  public void remove(Transaction tx, TableName queue, IdRanges ranges) {

    long[] edges =
        IntStream.range(0, ranges.count())
            .boxed()
            .flatMapToLong(i -> LongStream.of(ranges.first(i), ranges.last(i) + 1))
            .toArray();
    tx.execute(
        "DELETE FROM "
            + tx.dialect().quote(queue)
            + " WHERE width_bucket(driftless_id, CAST(? AS bigint[])) % 2 = 1",
        (Object) edges);
  }

  /**
   * Autovacuum comes once a minute at most, which is long for a table that is scanned at every
   * poll.
   */
  @Override
  public Optional<String> tidy(Transaction tx, TableName queue) {
    String name = tx.dialect().quote(queue);
    return tx
        .strings(
            "SELECT pg_relation_size(oid) > ? FROM pg_class WHERE oid = to_regclass(?) AND pg_has_role(relowner, 'USAGE')",
            LARGE_BYTES,
            name)
        .stream()
        .findFirst()
        .map(large -> "VACUUM (SKIP_LOCKED, TRUNCATE " + large.startsWith("t") + ") " + name);
  }

  @Override
  public String keys(QueueTable queue) {
    return grouped(queue, " FROM " + queue.sql(), "");
  }

  /**
   * One row for each key. They are sorted before the look-ups, so that rows stream from the first
   * on, and in the index's order. Sorting before grouping takes half the time of hashing first.
   *
   * @param rest what follows the keys in the query of the entries
   */
  private static String grouped(QueueTable queue, String rest, String aggregates) {
    String order = " ORDER BY " + queue.keys("") + ")";
    String entries =
        "(SELECT " + queue.each((column, name) -> "unnest(" + name + ") AS " + name, ", ") + rest;
    return "(SELECT * FROM "
        + Capture.distinct(queue, entries + order + " q", aggregates)
        + " q"
        + order;
  }

  /**
   * The planner cannot know how few the entries are, and the limit keeps it from scanning the
   * table.
   */
  @Override
  public String lookUp(QueueTable queue, String rows, String columns) {
    return " LEFT JOIN LATERAL (SELECT "
        + columns
        + " FROM "
        + rows
        + " t WHERE "
        + match(queue)
        + " LIMIT 1) t ON true";
  }

  @Override
  public String oldestMillis() {
    return "extract(epoch FROM clock_timestamp() - min(driftless_at)) * 1000";
  }

  @Override
  public String writtenMillis() {
    return "CAST(date_part('epoch', driftless_at) * 1000 AS bigint)";
  }

  /**
   * Ids do not tell the order of entries here, so what they add up to tells whether a row was
   * there.
   */
  @Override
  public String history(QueueTable queue) {
    return grouped(
        queue,
        """
        , driftless_op, driftless_millis, cardinality(%1$s) AS driftless_count, generate_subscripts(%1$s, 1) AS driftless_place
        FROM (SELECT *, %2$s AS driftless_millis FROM %3$s OFFSET 0) q
        """
            .formatted(
                queue.dialect().quote(queue.key().get(0).name()), writtenMillis(), queue.sql()),
        """
        , max(driftless_millis) AS driftless_last,
        CASE sign(sum(CASE WHEN driftless_op <> 0 THEN driftless_op WHEN driftless_place * 2 > driftless_count THEN 1 ELSE -1 END))
        WHEN 1 THEN 1 WHEN 0 THEN 2 ELSE 0 END AS driftless_absent
        """);
  }
}
