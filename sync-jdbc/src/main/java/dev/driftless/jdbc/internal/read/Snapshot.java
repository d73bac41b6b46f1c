package dev.driftless.jdbc.internal.read;

import dev.driftless.core.Cluster;
import dev.driftless.core.PageSize;
import dev.driftless.core.Pager;
import dev.driftless.core.Scan;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.cluster.Lendable;
import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Address;
import dev.driftless.jdbc.internal.Connections;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One moment of a database, lent to readers. It is taken at first use. Where the database cannot
 * share it between connections, readers take turns on one. Thread-safe.
 */
public final class Snapshot implements Lendable<Snapshot>, AutoCloseable {
  /** Below the shortest time after which a server may end an idle transaction. */
  private static final Duration BETWEEN_SIGNS = Duration.ofMillis(200);

  private final Connections database;
  private final List<TableName> tables;
  private final boolean shared;
  private final List<Transaction> all = new ArrayList<>();
  private final Deque<Transaction> idle = new ArrayDeque<>();
  private Optional<Consumer<Transaction>> sharing = Optional.empty();
  private @Nullable RuntimeException failure;
  private long lastSign = System.nanoTime();

  public Snapshot(Connections database, List<TableName> tables) {
    this(database, tables, true);
  }

  private Snapshot(Connections database, List<TableName> tables, boolean shared) {
    this.database = database;
    this.tables = tables;
    this.shared = shared;
  }

  /** One that is never shared and starts with its first query, which saves round trips. */
  public static Snapshot forOneReader(Connections database, List<TableName> tables) {
    return new Snapshot(database, tables, false);
  }

  /** Refuses a database that a cluster's tasks cannot reach, or cannot read as one moment. */
  public static void requireLendable(Connections database, Cluster cluster) {
    database.address();
    if (!database.dialect().sessions().lendsSnapshots() && !cluster.allowsSeparateSnapshots()) {
      throw new IllegalArgumentException(
          ("%s cannot share a snapshot with a cluster's tasks, so each would read another moment. If its"
                  + " tables do not change meanwhile, or that is acceptable, add allowSeparateSnapshots() to the cluster")
              .formatted(database.dialect().name()));
    }
  }

  /** This moment while it is open, or else for each task a moment of its own. */
  @Override
  public Portable<Snapshot> lend() {
    boolean lends = database.dialect().sessions().lendsSnapshots();
    return new Lent(database.address(), tables, lends ? read(tx -> sharing.orElseThrow()) : null);
  }

  private record Lent(
      Address address, List<TableName> tables, @Nullable Consumer<Transaction> joining)
      implements Portable<Snapshot> {
    @Override
    public Snapshot open(Site site) {
      Connections database = address.open(site).connections();
      return site.once(this, Snapshot.class, () -> join(database), Snapshot::close);
    }

    private Snapshot join(Connections database) {
      Snapshot snapshot = new Snapshot(database, tables);
      snapshot.sharing = Optional.ofNullable(joining);
      return snapshot;
    }
  }

  @Override
  public synchronized void keepAlive() {
    if (System.nanoTime() - lastSign >= BETWEEN_SIGNS.toNanos()) {
      idle.forEach(tx -> tx.strings(tx.dialect().selectValues("1")));
      lastSign = System.nanoTime();
    }
  }

  public <T> T read(Function<Transaction, T> work) {
    RuntimeException failed = new SyncException("A read of the source broke off");
    Transaction tx = null;
    try {
      tx = borrow();
      T result = work.apply(tx);
      failed = null;
      return result;
    } catch (RuntimeException e) {
      failed = e;
      throw e;
    } finally {
      giveBack(tx, failed);
    }
  }

  /** The rows of a query for these columns. */
  public Scan scan(Sql query, List<ColumnInfo> columns, TableSchema schema, PageSize pageSize) {
    return pages -> {
      Pager pager = new Pager(schema, pageSize, pages);
      read(tx -> {
            tx.dialect().read(tx, query, columns, pager);
            return pager;
          })
          .flush();
    };
  }

  private synchronized Transaction borrow() {
    while (failure == null && idle.isEmpty() && !all.isEmpty() && sharing.isEmpty()) {
      try {
        wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SyncException("Interrupted while waiting to read", e);
      }
    }
    // The snapshot may have gone with the first failure, and later ones would only hide that.
    if (failure != null) {
      throw failure;
    }
    if (!idle.isEmpty()) {
      return idle.remove();
    }
    Transaction tx = database.begin(Access.SNAPSHOT);
    all.add(tx);
    if (sharing.isPresent()) {
      sharing.get().accept(tx);
    } else {
      database.dialect().sessions().guard(tx, tables);
      if (shared) {
        sharing = database.dialect().sessions().takeSnapshot(tx, tables);
      }
    }
    return tx;
  }

  private synchronized void giveBack(@Nullable Transaction tx, @Nullable RuntimeException failed) {
    if (failed == null && tx != null) {
      idle.add(tx);
    } else if (failure == null) {
      failure = failed;
    }
    notifyAll();
  }

  @Override
  public synchronized void close() {
    all.forEach(Transaction::close);
  }
}
