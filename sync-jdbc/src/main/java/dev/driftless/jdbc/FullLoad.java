package dev.driftless.jdbc;

import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Cluster;
import dev.driftless.core.ConnectionUse;
import dev.driftless.core.Contents;
import dev.driftless.core.LoadMode;
import dev.driftless.core.Run;
import dev.driftless.core.internal.cluster.ClusterLoader;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Loads;
import dev.driftless.jdbc.internal.read.Snapshot;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.read.TableContents;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A detector that finds every row of some tables, at every run.
 *
 * <p>Tables are read from one snapshot of each database, parents first, in key ranges, on as many
 * threads as there are cores, from 2 to 4. A load that was cut off resumes with the ranges that it
 * had not delivered. By default it deletes nothing. Immutable and thread-safe.
 */
public final class FullLoad implements ChangeDetector, ClusterLoader {
  private final List<Table> tables;
  private final LoadMode mode;
  private final OptionalInt parallelism;
  private final @Nullable Cluster cluster;

  private FullLoad(
      List<Table> tables, LoadMode mode, OptionalInt parallelism, @Nullable Cluster cluster) {
    this.cluster = cluster;
    this.tables = tables;
    this.mode = mode;
    this.parallelism = parallelism;
  }

  public static FullLoad of(Table... tables) {
    return of(List.of(tables));
  }

  public static FullLoad of(List<Table> tables) {
    if (tables.isEmpty()) {
      throw new IllegalArgumentException(
          "A full load needs at least one table. Is the schema the right one?");
    }
    return new FullLoad(List.copyOf(tables), LoadMode.KEEP, OptionalInt.empty(), null);
  }

  /**
   * Also removes the destination's other rows. All tables change in one transaction, so readers see
   * the old rows until then and a failure leaves them. An empty source for a table that has rows is
   * an error.
   */
  public FullLoad replacing() {
    return new FullLoad(
        tables, mode == LoadMode.KEEP ? LoadMode.REPLACE : mode, parallelism, cluster);
  }

  /** Lets {@link #replacing()} empty a table whose source has no rows. */
  public FullLoad evenIfEmpty() {
    if (mode == LoadMode.KEEP) {
      throw new IllegalStateException("evenIfEmpty() has a meaning only after replacing()");
    }
    return new FullLoad(tables, LoadMode.REPLACE_EVEN_IF_EMPTY, parallelism, cluster);
  }

  /** The most ranges to copy at once. Small pools and SQLite targets allow fewer. */
  public FullLoad parallelism(int ranges) {
    if (ranges < 1) {
      throw new IllegalArgumentException("parallelism must be at least 1, not " + ranges);
    }
    return new FullLoad(tables, mode, OptionalInt.of(ranges), cluster);
  }

  /**
   * Copies the ranges in the tasks of a cluster, into a {@link JdbcWriter}.
   *
   * @throws IllegalArgumentException if tasks could not reach a source, or share its snapshot
   */
  public FullLoad on(Cluster executors) {
    tables.forEach(table -> Snapshot.requireLendable(table.source().database(), executors));
    return new FullLoad(tables, mode, parallelism, executors);
  }

  /** For the library's own modules. */
  @Override
  public boolean loadsOnCluster() {
    return cluster != null;
  }

  @Override
  public void open(Run run) {
    Loads.lend(
        run,
        tables.stream().map(Table::source).toList(),
        (loads, lanes) -> {
          if (cluster == null) {
            run.load(loads, mode, Math.min(lanes, parallelism.orElse(Loads.defaultParallelism())));
          } else {
            run.load(
                loads,
                mode,
                cluster,
                Math.min(cluster.tasks(), parallelism.orElse(Integer.MAX_VALUE)));
          }
        });
  }

  @Override
  public Optional<Contents> contents() {
    return Optional.of(new TableContents(tables.stream().map(Table::source).toList()));
  }

  @Override
  public String strategy() {
    return "a full load";
  }

  @Override
  public Map<String, String> addresses() {
    return Source.addresses(tables.stream().map(Table::source).toList());
  }

  @Override
  public List<String> tables() {
    return tables.stream().map(Table::name).toList();
  }

  @Override
  public ConnectionUse connectionUse() {
    return tables.stream()
        .map(table -> table.source().database())
        .distinct()
        .map(Connections::use)
        .reduce(ConnectionUse.NONE, ConnectionUse::plus);
  }

  /** Without state, a load that was cut off just starts again. */
  @Override
  public boolean needsState() {
    return false;
  }
}
