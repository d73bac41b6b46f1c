package dev.driftless.jdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.driftless.core.StateStore;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.Names;
import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.internal.Address;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.Dialects;
import dev.driftless.jdbc.internal.Pools;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.state.JdbcStateStore;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One schema of a PostgreSQL, MariaDB, MySQL, SQLite, H2, SQL Server or Oracle database: at first
 * the connection's own. Thread-safe. Whoever makes one closes it, after the pipelines that use it.
 */
public final class Database implements AutoCloseable {
  private final Connections connections;
  private final String schema;
  private final @Nullable HikariDataSource ownPool;

  private Database(Connections connections, String schema, @Nullable HikariDataSource ownPool) {
    this.connections = connections;
    this.schema = schema;
    this.ownPool = ownPool;
  }

  /** Connects with a URL that needs no user, or that names one itself. */
  public static Database connect(String url) {
    return connect(url, null, null);
  }

  /**
   * Connects through a pool of its own, of up to 20 connections. The host brings the driver.
   *
   * @throws SyncException if it cannot connect
   * @throws IllegalArgumentException if the database is not supported
   */
  public static Database connect(String url, @Nullable String user, @Nullable String password) {
    return connect(url, user, password, Timeouts.DEFAULT);
  }

  public static Database connect(
      String url, @Nullable String user, @Nullable String password, Timeouts timeouts) {
    String bare = requireNonNull(url, "The database's URL is null").strip();
    HikariDataSource pool = Pools.open(bare, user, password, timeouts.connect());
    try {
      Address address = new Address(bare, user, password, timeouts, Pools.driver(pool));
      return over(pool, timeouts, Dialects.of(pool), pool, address);
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  /**
   * Borrows the host's connections, and gives each back as it was. Closing leaves the pool open.
   */
  public static Database of(DataSource pool) {
    return of(pool, Timeouts.DEFAULT);
  }

  public static Database of(DataSource pool, Timeouts timeouts) {
    return of(pool, timeouts, Dialects.of(pool));
  }

  /** Like {@link #of(DataSource)}, for a kind of database whose dialect the host brings. */
  public static Database of(DataSource pool, Timeouts timeouts, Dialect dialect) {
    return over(pool, timeouts, dialect, null, null);
  }

  private static Database over(
      DataSource pool,
      Timeouts timeouts,
      Dialect dialect,
      @Nullable HikariDataSource ownPool,
      @Nullable Address address) {
    Connections connections =
        new Connections(pool, dialect, timeouts.lock(), timeouts.silence(), address);
    return new Database(
        connections, connections.read(connections.dialect().catalog()::defaultSchema), ownPool);
  }

  /** Another schema, on the same connections. It needs no closing. */
  public Database schema(String name) {
    List<String> schemas = connections.read(connections.dialect().catalog()::schemas);
    return new Database(connections, Names.require(schemas, name, "schema"), null);
  }

  /**
   * A table or view. Its name matches exactly, else ignoring case, else as {@code schema.table}.
   *
   * @throws IllegalArgumentException if none matches, or several do
   */
  public Table table(String name) {
    Set<String> names = connections.relations(schema).keySet();
    String what = "table or view in " + schema;
    int dot = name.indexOf('.');
    if (dot > 0 && Names.match(names, name, what).isEmpty()) {
      return schema(name.substring(0, dot)).table(name.substring(dot + 1));
    }
    return new Table(
        Source.table(connections, new TableName(schema, Names.require(names, name, what)), false));
  }

  /** The schema's tables, without views, partitions and the library's own {@code driftless_*}. */
  public List<Table> tables() {
    return connections.relations(schema).entrySet().stream()
        .filter(
            table -> table.getValue() == Catalog.Sort.TABLE && !Connections.isOwn(table.getKey()))
        .map(
            table ->
                new Table(Source.table(connections, new TableName(schema, table.getKey()), true)))
        .toList();
  }

  /**
   * A query as a source. Its text runs as it is, so it must not hold untrusted input.
   *
   * @param name the name of the table that its rows are for
   */
  public Table query(String name, String sql) {
    return new Table(Source.query(connections, new TableName(schema, name), sql));
  }

  /**
   * The {@code driftless_*} tables of its schema, as the state of a pipeline that delivers to a
   * transport or a lambda. They are created at first use.
   */
  public StateStore stateStore() {
    return new JdbcStateStore(connections, schema);
  }

  /** For the library's own modules. */
  public Connections connections() {
    return connections;
  }

  /** The exact name of its schema. */
  public String schemaName() {
    return schema;
  }

  @Override
  public void close() {
    if (ownPool != null) {
      ownPool.close();
    }
  }

  @Override
  public String toString() {
    return connections.dialect().name() + " " + schema;
  }
}
