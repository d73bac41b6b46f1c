package dev.driftless.jdbc.internal;

import com.zaxxer.hikari.HikariDataSource;
import dev.driftless.core.ConnectionUse;
import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.Digests;
import dev.driftless.core.internal.Names;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.PoolMeter;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A pool, and the dialect and time-outs with which its connections are used. Thread-safe. */
public final class Connections {
  private static final String OWN_PREFIX = "driftless_";
  private static final Pattern HOST = Pattern.compile("^[^;?]*?//(?:[^/@;?]*@)?([^/;?]*)");

  private final DataSource pool;
  private final Dialect dialect;
  private final Duration lockWait;
  private final Duration silence;
  private final @Nullable Address address;
  private final PoolMeter meter = new PoolMeter();
  private volatile @Nullable String location;
  private volatile @Nullable String server;

  /** The address is null for a pool of the host's. */
  public Connections(
      DataSource pool,
      Dialect dialect,
      Duration lockWait,
      Duration silence,
      @Nullable Address address) {
    this.address = address;
    this.pool = pool;
    this.dialect = dialect;
    this.lockWait = lockWait;
    this.silence = silence;
  }

  /** Whether a table's name is one of those that the library keeps for itself. */
  public static boolean isOwn(String table) {
    return table.regionMatches(true, 0, OWN_PREFIX, 0, OWN_PREFIX.length());
  }

  public Dialect dialect() {
    return dialect;
  }

  /**
   * How another process connects to the same database.
   *
   * @throws IllegalArgumentException if it cannot
   */
  public Address address() {
    if (Dialects.isEmbedded(dialect)) {
      throw new IllegalArgumentException(
          "A cluster's tasks cannot share a database of " + dialect.name() + ". Remove on(...)");
    }
    if (address == null) {
      throw new IllegalArgumentException(
          "A DataSource cannot travel to a cluster. Open the %s database with Database.connect(url, user, password)"
              .formatted(dialect.name()));
    }
    return address;
  }

  public Transaction begin(Access access) {
    return begin(access, silence);
  }

  /** Begins a transaction that the server ends if this side says nothing for so long. */
  public Transaction begin(Access access, Duration idleLimit) {
    return Transaction.begin(pool, meter, dialect, access, silence, lockWait, idleLimit);
  }

  /** Begins a write that waits no longer than this for a lock. */
  public Transaction beginImpatient(Duration wait) {
    return Transaction.begin(pool, meter, dialect, Access.WRITE, silence, wait, silence);
  }

  public Duration lockWait() {
    return lockWait;
  }

  public ConnectionUse use() {
    return meter.use();
  }

  /** Runs single statements with no transaction around them. */
  public <T> T ask(Function<Transaction, T> work) {
    try (Transaction tx = begin(Access.STATEMENT)) {
      return work.apply(tx);
    }
  }

  public <T> T read(Function<Transaction, T> work) {
    try (Transaction tx = begin(Access.READ)) {
      return work.apply(tx);
    }
  }

  public <T> T write(Function<Transaction, T> work) {
    try (Transaction tx = begin(Access.WRITE)) {
      T result = work.apply(tx);
      tx.commit();
      return result;
    }
  }

  /** Runs statements in one transaction, as far as the database lets DDL be in one. */
  public void execute(List<String> statements) {
    write(tx -> statements.stream().mapToLong(tx::execute).sum());
  }

  public Map<String, Catalog.Sort> relations(String schema) {
    return read(tx -> dialect.catalog().relations(tx, schema));
  }

  /** Creates a table unless another host has just done so. */
  public void create(TableName table, List<String> statements) {
    try {
      execute(statements);
    } catch (PassingFault e) {
      throw e;
    } catch (SyncException e) {
      if (Names.match(relations(table.schema()).keySet(), table.name(), "table").isEmpty()) {
        throw new SyncException("Cannot create table " + table + ". " + e.getMessage(), e);
      }
    }
  }

  public String location() {
    String known = location;
    if (known == null) {
      known = read(dialect.sessions()::location);
      location = known;
    }
    return known;
  }

  /**
   * A digest that tells a table from any other. Two servers may call themselves alike, as in
   * containers, so the host in the URL counts too.
   *
   * @param query the text of a query that goes by the table's name, or null
   */
  public String address(TableName table, @Nullable String query) {
    String known = server;
    if (known == null) {
      Matcher host =
          HOST.matcher(
              read(tx -> tx.call(() -> String.valueOf(tx.connection().getMetaData().getURL()))));
      known =
          String.join(
              "\0",
              location(),
              read(dialect.sessions()::serverId),
              host.find() ? host.group(1) : "");
      server = known;
    }
    return HexFormat.of()
        .formatHex(
            Digests.sha256(
                String.join("\0", known, table.schema(), table.name(), String.valueOf(query))),
            0,
            16);
  }

  /** How many readers, or writers, fit in the pool beside as many of the other and a lease. */
  public int lanes() {
    try {
      // Frameworks hand out their pool inside a wrapper.
      return pool.isWrapperFor(HikariDataSource.class)
          ? Math.max(1, (pool.unwrap(HikariDataSource.class).getMaximumPoolSize() - 1) / 2)
          : Integer.MAX_VALUE;
    } catch (SQLException cannotTell) {
      return Integer.MAX_VALUE;
    }
  }
}
