package dev.driftless.jdbc.postgresql;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.Rows;
import dev.driftless.core.internal.RowKeys;
import dev.driftless.jdbc.dialect.CycleWriter;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.RowWriter;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gets past a cycle by gathering its rows in temporary tables and applying them all in one
 * statement. Foreign keys are checked at a statement's end, so this needs no special right.
 */
final class OneStatement implements CycleWriter {
  private final Transaction tx;
  private final Dialect dialect;
  private final RowWriter writer;
  private final Map<Target, Target> inserts = new LinkedHashMap<>();
  private final Map<Target, Target> deletes = new LinkedHashMap<>();
  private final Set<Target> checked = new HashSet<>();

  OneStatement(Transaction tx) {
    this.tx = tx;
    this.dialect = tx.dialect();
    this.writer = dialect.writer(tx);
  }

  @Override
  public long insert(Target target, Rows rows, boolean onlyAbsent) {
    Rows fresh = rows;
    if (onlyAbsent) {
      Target keys = target.keys();
      int[] key = keys.schema().keyPositions();
      Set<ByteBuffer> present = new HashSet<>();
      Lookups.matching(tx, keys, target.keysOf(rows), "true")
          .forEach(row -> present.add(ByteBuffer.wrap(RowKeys.of(row, key))));
      int[] own = target.schema().keyPositions();
      fresh = rows.filter(i -> !present.contains(ByteBuffer.wrap(RowKeys.of(rows.get(i), own))));
    }
    gather(inserts, target, fresh);
    return fresh.count();
  }

  @Override
  public long delete(Target keys, Rows rows) {
    gather(deletes, keys, rows);
    return Lookups.matching(tx, keys, rows, "true").count();
  }

  private void gather(Map<Target, Target> stages, Target target, Rows rows) {
    Target stage = stages.computeIfAbsent(target, like -> like.in("pg_temp." + tx.temporaryName()));
    tx.execute(PgDdl.create(tx, target, stage));
    writer.insert(stage, rows);
  }

  /** Gives all of a table's orphans at the first call, as one scan finds them. */
  @Override
  public Rows orphans(Target target, Rows rows) {
    Target keys = target.keys();
    Rows.Builder found = new Rows.Builder(keys.readSchema(), 64);
    Target stage = inserts.get(target);
    if (stage == null || !checked.add(target)) {
      return found.build();
    }

    for (ForeignKey key : target.table().foreignKeys()) {
      if (target.schema().columnNames().containsAll(key.columns())) {
        Stream<String> gathered =
            inserts.values().stream()
                .filter(other -> other.table().name().equals(key.parent()))
                .filter(other -> other.schema().columnNames().containsAll(key.parentColumns()))
                .map(Target::sql);
        String[] parents =
            Stream.concat(Stream.of(dialect.quote(key.parent())), gathered).toArray(String[]::new);
        Sql query =
            Sql.select(
                dialect,
                keys.columns(),
                stage.sql() + " t WHERE " + key.orphaned(dialect, parents));
        Lookups.all(tx, query, keys.columns(), keys.readSchema()).forEach(found::add);
      }
    }

    return found.build();
  }

  @Override
  public void complete() {
    List<String> parts = new ArrayList<>();
    inserts.forEach(
        (target, stage) ->
            parts.add("INSERT " + target.into(dialect) + " SELECT * FROM " + stage.sql()));
    deletes.forEach(
        (keys, stage) ->
            parts.add(
                "DELETE FROM "
                    + keys.sql()
                    + " t USING "
                    + stage.sql()
                    + " s WHERE "
                    + keys.match(dialect)));
    if (!parts.isEmpty()) {
      tx.execute(
          IntStream.range(0, parts.size())
              .mapToObj(i -> "part" + i + " AS (" + parts.get(i) + ")")
              .collect(joining(", ", "WITH ", " SELECT")));
    }
  }

  @Override
  public void close() {}
}
