package dev.driftless.cdc.internal;

import dev.driftless.core.PageSize;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.Scan;
import dev.driftless.core.TableLoad;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Spill;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.read.RangedTable;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One snapshot of a source, and the reads that are to be made in it. Where an open read would keep
 * the application from committing, they are made at once, into temporary files, so that the
 * database is free while the destination takes its time. For one thread.
 */
public final class Moment implements AutoCloseable {
  private final Snapshot snapshot;
  private final PageSize pageSize;
  private final boolean blocksWriters;
  private final List<Spill> spills = new ArrayList<>();

  public Moment(Snapshot snapshot, PageSize pageSize, boolean blocksWriters) {
    this.snapshot = snapshot;
    this.pageSize = pageSize;
    this.blocksWriters = blocksWriters;
  }

  public <T> T ask(Function<Transaction, T> question) {
    return snapshot.read(question);
  }

  /** The rows of a query for these columns. */
  public Scan scan(Sql query, List<ColumnInfo> columns, TableSchema schema) {
    Scan direct = snapshot.scan(query, columns, schema, pageSize);
    if (!blocksWriters) {
      return direct;
    }
    Spill spill = new Spill();
    spills.add(spill);
    direct.read(spill::add);
    return spill::forEach;
  }

  /** Some columns of all rows of a source. */
  public Scan scan(Relation relation, TableSchema wanted) {
    List<ColumnInfo> columns = relation.columns(wanted.columnNames());
    return scan(relation.select(columns), columns, wanted);
  }

  public TableLoad load(Relation relation, TableSchema wanted) {
    TableLoad ranged = new RangedTable(relation, snapshot, pageSize);
    return blocksWriters ? new ReadAhead(ranged, scan(relation, wanted)) : ranged;
  }

  /** Says that no further read will be asked for. */
  public void planned() {
    if (blocksWriters) {
      snapshot.close();
    }
  }

  @Override
  public void close() {
    try (snapshot) {
      spills.forEach(Spill::close);
    }
  }

  /** A table whose rows have been read already. */
  private record ReadAhead(TableLoad table, Scan rows) implements TableLoad {
    @Override
    public TableSchema schema() {
      return table.schema();
    }

    @Override
    public String definition() {
      return table.definition() + " in one piece";
    }

    @Override
    public Set<String> parents() {
      return table.parents();
    }

    @Override
    public long estimatedRows() {
      return table.estimatedRows();
    }

    @Override
    public Rows bounds() {
      return Rows.of(schema(), List.of());
    }

    @Override
    public void read(
        TableSchema columns, @Nullable Row after, @Nullable Row upTo, Consumer<Rows> pages) {
      rows.read(pages);
    }
  }
}
