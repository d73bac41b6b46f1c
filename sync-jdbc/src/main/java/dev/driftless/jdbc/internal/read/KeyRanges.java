package dev.driftless.jdbc.internal.read;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.ColumnType;
import dev.driftless.core.PageSize;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a table into ranges of a key, and writes the conditions for them. */
public final class KeyRanges {
  private static final int PAGES_IN_A_RANGE = 5;
  private static final int MANY_RANGES = 4096;

  private final Relation relation;
  private final Dialect dialect;
  private final List<ColumnInfo> key;
  private final TableSchema keySchema;

  /** By the primary key. */
  public KeyRanges(Relation relation) {
    this(relation, relation.columns(relation.info().key()));
  }

  /** By as many of these columns as can be cut. */
  public KeyRanges(Relation relation, List<ColumnInfo> columns) {
    this.relation = relation;
    this.dialect = relation.source().database().dialect();
    this.key = columns.stream().takeWhile(KeyRanges::canCut).toList();
    this.keySchema =
        new TableSchema(
            relation.info().name().name(),
            key.stream().map(ColumnInfo::column).toList(),
            List.of(),
            false);
  }

  /** A NULL would be in no range. */
  public static boolean canCut(ColumnInfo column) {
    return column.mapping().isOrdered() && !column.column().nullable();
  }

  /** That of its bounds. */
  public TableSchema schema() {
    return keySchema;
  }

  /** Another table's bound as this one would store it, or null if it cannot. */
  public @Nullable Row spell(Row bound) {
    Rows.Builder own = new Rows.Builder(keySchema, 64);
    Bytes out = own.beginRow();
    for (int i = 0; i < key.size(); i++) {
      ColumnType type = bound.schema().columns().get(i).type();
      Field value = key.get(i).stored(type, false).apply(bound.field(i));
      if (value == null) {
        return null;
      }
      value.copyTo(out, key.get(i).column().kind());
    }
    return own.endRow(false, null).build().get(0);
  }

  /**
   * Statistics only steer the size of the ranges. Whatever they say, the ranges cover every key.
   */
  public Rows bounds(Transaction tx, PageSize page) {
    Rows.Builder bounds = new Rows.Builder(keySchema, 256);
    if (!key.isEmpty()) {
      long rows = rowsInARange(page);
      if (relation.info().estimatedRows() < rows || !addEvenBounds(tx, rows, bounds)) {
        for (Row bound = keyAt(tx, null, "", rows - 1);
            bound != null;
            bound = keyAt(tx, bound, "", rows - 1)) {
          rows *= bounds.add(bound).count() % MANY_RANGES == 0 ? 8 : 1;
        }
      }
    }
    return bounds.build();
  }

  /** A range of wide rows is kept to what a lane can queue, so that readers can take turns. */
  private long rowsInARange(PageSize page) {
    TableInfo table = relation.info();
    long rows = (long) page.rows() * PAGES_IN_A_RANGE;
    if (table.estimatedRows() > 0 && table.estimatedBytes() > 0) {
      long rowBytes = Math.max(1, table.estimatedBytes() / table.estimatedRows());
      rows = Math.min(rows, Math.max(2L * page.bytes() / rowBytes, Math.min(page.rows(), 100)));
    }
    return Math.max(rows, table.estimatedRows() / MANY_RANGES);
  }

  /** Integer keys with few gaps are cut by arithmetic, without walking the index. */
  private boolean addEvenBounds(Transaction tx, long rows, Rows.Builder bounds) {
    if (key.size() > 1 || !key.get(0).column().kind().isInteger()) {
      return false;
    }
    Row first = keyAt(tx, null, "", 0);
    Row last = keyAt(tx, null, " DESC", 0);
    if (first == null || last == null) {
      return true;
    }
    if (!first.field(0).kind().isInteger() || !last.field(0).kind().isInteger()) {
      return false;
    }
    long min = first.field(0).asLong();
    long span = last.field(0).asLong() - min;
    if (span < 0 || span / 4 > relation.info().estimatedRows()) {
      return false;
    }
    long ranges = Math.min(span, relation.info().estimatedRows()) / rows + 1;
    for (long i = 1; i < ranges; i++) {
      bounds.add(keySchema.row(min + span / ranges * i));
    }
    return true;
  }

  private @Nullable Row keyAt(Transaction tx, @Nullable Row after, String direction, long offset) {
    Sql query = Sql.select(dialect, key, relation.sql() + " t WHERE 1 = 1");
    restrict(query, after, null);
    String order =
        key.stream()
            .map(column -> "t." + dialect.quote(column.name()) + direction)
            .collect(joining(", "));
    query.add(" ORDER BY " + order + dialect.oneRowAfter(offset));
    Rows found = Lookups.all(tx, query, key, keySchema);
    return found.isEmpty() ? null : found.get(0);
  }

  /** Adds the conditions for one range to a query. */
  public void restrict(Sql query, @Nullable Row after, @Nullable Row upTo) {
    if (after != null) {
      dialect.compare(query.add(" AND "), key, ">", after);
    }
    if (upTo != null) {
      dialect.compare(query.add(" AND "), key, "<=", upTo);
    }
  }
}
