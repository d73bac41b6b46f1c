package dev.driftless.cdc;

import dev.driftless.cdc.internal.tracking.TrackedTables;
import dev.driftless.cdc.internal.tracking.Tracker;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.ConnectionUse;
import dev.driftless.core.Contents;
import dev.driftless.core.Run;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.read.TableContents;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A detector that follows inserts, updates and deletes through SQL Server's Change Tracking. It
 * puts nothing into the source.
 *
 * <p>Its first run loads the rows. From then on each unit is all changes that one snapshot sees. A
 * table whose version has been cleaned up, or that was truncated or restored, is reconciled. While
 * following, it looks once a second. Immutable and thread-safe.
 */
public final class ChangeTracking implements ChangeDetector {
  private final TrackedTables tables;
  private final Duration poll;

  private ChangeTracking(TrackedTables tables, Duration poll) {
    this.tables = tables;
    this.poll = poll;
  }

  public static ChangeTracking of(Table... tables) {
    return of(List.of(tables));
  }

  /**
   * Follows tables of one database, by their primary keys.
   *
   * @throws IllegalArgumentException if the database has no Change Tracking
   */
  public static ChangeTracking of(List<Table> tables) {
    return new ChangeTracking(TrackedTables.of(tables), Duration.ofSeconds(1));
  }

  /** How often to look while following. */
  public ChangeTracking pollEvery(Duration interval) {
    if (interval.toMillis() < 1) {
      throw new IllegalArgumentException("pollEvery needs at least 1 ms, not " + interval);
    }
    return new ChangeTracking(tables, interval);
  }

  @Override
  public void open(Run run) {
    new Tracker(run, tables).follow(poll);
  }

  @Override
  public Optional<Contents> contents() {
    return Optional.of(new TableContents(tables.sources()));
  }

  @Override
  public String strategy() {
    return "change tracking";
  }

  @Override
  public Map<String, String> addresses() {
    return Source.addresses(tables.sources());
  }

  @Override
  public List<String> tables() {
    return tables.names().stream().map(TableName::name).toList();
  }

  @Override
  public boolean captures() {
    return true;
  }

  @Override
  public ConnectionUse connectionUse() {
    return tables.database().use();
  }
}
