package dev.driftless.jdbc.internal.state;

import dev.driftless.core.Lease;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateView;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.RowFault;
import dev.driftless.jdbc.internal.Connections;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps state in a database, and leases by that database's clock. */
public final class JdbcStateStore implements StateStore {
  private static final long POLL_MILLIS = 200;

  private record Held(long token, long expires, long now, int format) {}

  private final StateTables tables;
  private final Connections database;

  /**
   * The last lease of each pipeline that was given up here, perhaps while the database was away.
   */
  private final Map<Long, Long> givenUp = new ConcurrentHashMap<>();

  /** The last lease of each pipeline that was taken here. */
  private final Map<Long, Long> taken = new ConcurrentHashMap<>();

  public JdbcStateStore(Connections database, String schema) {
    this.tables = new StateTables(database, schema);
    this.database = database;
  }

  @Override
  public Optional<Lease> acquire(String pipeline, Duration term) {
    tables.createIfAbsent();
    long id = StateTables.id(pipeline);
    Held first = null;
    long firstSeen = 0;
    while (true) {
      Held held = read(pipeline, id);
      if (held == null) {
        register(pipeline, id);
        continue;
      }
      boolean renewed =
          first != null && (held.expires() != first.expires() || held.token() != first.token());
      // After the database's clock was set back, the stored time would keep others out for as long.
      boolean silent = first != null && !renewed && System.nanoTime() - firstSeen > term.toNanos();
      if (silent || held.expires() <= held.now() || givenUp.getOrDefault(id, -1L) == held.token()) {
        if (take(id, held, term)) {
          long token = held.token() + 1;
          taken.put(id, token);
          return Optional.of(new JdbcLease(tables, id, token, term, () -> givenUp.put(id, token)));
        }
      } else if (renewed) {
        return Optional.empty();
      } else {
        firstSeen = first == null ? System.nanoTime() : firstSeen;
        first = held;
        pause();
      }
    }
  }

  @Override
  public boolean isLeasedElsewhere(String pipeline) {
    long id = StateTables.id(pipeline);
    Held held = tables.arePresent() ? read(pipeline, id) : null;
    return held != null
        && held.expires() > held.now()
        && taken.getOrDefault(id, -1L) != held.token();
  }

  private @Nullable Held read(String pipeline, long id) {
    String sql =
        tables.sql(
            "SELECT {lease_token}, {lease_expires}, "
                + database.dialect().sessions().clockMillis()
                + ", {format_version} FROM {driftless_pipeline} WHERE {pipeline} = ?");
    List<Held> rows =
        database.ask(
            tx ->
                tx.query(
                    sql,
                    row -> new Held(row.getLong(1), row.getLong(2), row.getLong(3), row.getInt(4)),
                    id));
    if (!rows.isEmpty() && rows.get(0).format() != StateTables.FORMAT_VERSION) {
      throw new SyncException(
          "The state of %s has format version %s, but this release reads %s. Upgrade Driftless"
              .formatted(pipeline, rows.get(0).format(), StateTables.FORMAT_VERSION));
    }
    return rows.isEmpty() ? null : rows.get(0);
  }

  private void register(String pipeline, long id) {
    String sql =
        tables.sql(
            "INSERT INTO {driftless_pipeline} ({pipeline}, {name}, {format_version}, {lease_token}, {lease_expires}) VALUES (?, ?, ?, 0, 0)");
    try {
      database.write(tx -> tx.execute(sql, id, pipeline, StateTables.FORMAT_VERSION));
    } catch (RowFault e) {
      if (e.fault().cause() != Fault.Cause.UNIQUE) {
        throw e;
      }
    }
  }

  private boolean take(long id, Held held, Duration term) {
    String sql =
        tables.sql(
            "UPDATE {driftless_pipeline} SET {lease_token} = {lease_token} + 1, {lease_expires} = "
                + database.dialect().sessions().clockMillis()
                + " + ? WHERE {pipeline} = ? AND {lease_token} = ? AND {lease_expires} = ?");
    return database.write(tx -> tx.execute(sql, term.toMillis(), id, held.token(), held.expires()))
        == 1;
  }

  private static void pause() {
    try {
      Thread.sleep(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SyncException("Interrupted while waiting for the lease", e);
    }
  }

  @Override
  public StateView view(String pipeline) {
    long id = StateTables.id(pipeline);
    return new StateView() {
      @Override
      public byte @Nullable [] get(String space, byte[] key) {
        return tables.arePresent()
            ? database
                .ask(tx -> Optional.ofNullable(new Entries(tables, id, tx).get(space, key)))
                .orElse(null)
            : null;
      }

      @Override
      public List<StateEntry> scan(String space, byte @Nullable [] after, int limit) {
        return tables.arePresent()
            ? database.ask(tx -> new Entries(tables, id, tx).scan(space, after, limit))
            : List.of();
      }

      @Override
      public boolean isInAnother(String space, byte[] key) {
        return tables.arePresent()
            && database.ask(tx -> new Entries(tables, id, tx).isInAnother(space, key));
      }
    };
  }
}
