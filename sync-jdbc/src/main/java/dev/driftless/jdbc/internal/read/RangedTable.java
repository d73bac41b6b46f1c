package dev.driftless.jdbc.internal.read;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableLoad;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Spill;
import dev.driftless.core.internal.cluster.Lendable;
import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A source that the engine reads range by range. */
public final class RangedTable implements TableLoad, Lendable<TableLoad> {
  private final Relation relation;
  private final Connections database;
  private final @Nullable Snapshot snapshot;
  private final PageSize pageSize;
  private final KeyRanges ranges;
  private final TableSchema schema;

  /** Without a snapshot, each range is read to its end before any of it is handed on. */
  public RangedTable(Relation relation, @Nullable Snapshot snapshot, PageSize pageSize) {
    this.relation = relation;
    this.database = relation.source().database();
    this.snapshot = snapshot;
    this.pageSize = pageSize;
    this.ranges = new KeyRanges(relation);
    this.schema = relation.schema();
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public String definition() {
    return String.join(
        "\n",
        database.location(),
        relation.sql(),
        relation.source().conditions().toString(),
        relation.info().key().toString(),
        schema.toString());
  }

  @Override
  public Set<String> parents() {
    return relation.info().foreignKeys().stream()
        .map(key -> key.parent().name())
        .collect(Collectors.toSet());
  }

  @Override
  public long estimatedRows() {
    return relation.source().conditions().isEmpty() ? relation.info().estimatedRows() : -1;
  }

  @Override
  public Rows bounds() {
    return snapshot == null
        ? database.read(tx -> ranges.bounds(tx, pageSize))
        : snapshot.read(tx -> ranges.bounds(tx, pageSize));
  }

  @Override
  public void read(
      TableSchema columns, @Nullable Row after, @Nullable Row upTo, Consumer<Rows> pages) {
    if (snapshot != null) {
      snapshot.read(tx -> read(tx, columns, after, upTo, pages)).flush();
      return;
    }
    try (Spill spill = new Spill()) {
      database.read(tx -> read(tx, columns, after, upTo, spill::add)).flush();
      spill.forEach(pages);
    }
  }

  @Override
  public Portable<TableLoad> lend() {
    return new Lent(LentSource.of(relation.source()), requireNonNull(snapshot).lend(), pageSize);
  }

  private record Lent(Portable<Relation> relation, Portable<Snapshot> snapshot, PageSize pageSize)
      implements Portable<TableLoad> {
    @Override
    public TableLoad open(Site site) {
      return new RangedTable(relation.open(site), snapshot.open(site), pageSize);
    }
  }

  @Override
  public void keepAlive() {
    requireNonNull(snapshot).keepAlive();
  }

  /** Returns the last page unflushed, so that the connection is free while that waits its turn. */
  private Pager read(
      Transaction tx,
      TableSchema wanted,
      @Nullable Row after,
      @Nullable Row upTo,
      Consumer<Rows> pages) {
    List<ColumnInfo> columns = relation.columns(wanted.columnNames());
    Sql query = relation.select(columns);
    ranges.restrict(query, after, upTo);
    Pager pager = new Pager(wanted, pageSize, page -> pages.accept(page.asVerbatim()));
    tx.dialect().read(tx, query, columns, pager);
    return pager;
  }
}
