package dev.driftless.jdbc;

import dev.driftless.core.BatchWriter;
import dev.driftless.core.ConnectionUse;
import dev.driftless.core.PageSize;
import dev.driftless.core.StateStore;
import dev.driftless.core.WriterSession;
import dev.driftless.core.internal.cluster.LendableWriter;
import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.jdbc.internal.Address;
import dev.driftless.jdbc.internal.state.JdbcStateStore;
import dev.driftless.jdbc.internal.write.JdbcSession;
import dev.driftless.jdbc.internal.write.WriteMode;
import dev.driftless.jdbc.internal.write.WriteOptions;
import java.util.Optional;
import java.util.Set;

/**
 * Writes rows into the tables of one schema, by the database's bulk path, and keeps a pipeline's
 * state beside them in {@code driftless_*} tables.
 *
 * <p>By default it upserts, deletes what it is told to, creates no table, rejects any value that
 * the target would alter, and uses {@link PageSize#DEFAULT}. Rows are matched by the source's key,
 * else by the target's primary key. Immutable and thread-safe; it does not close its database.
 */
public final class JdbcWriter implements BatchWriter, LendableWriter {
  private final Database database;
  private final JdbcStateStore store;
  private final WriteOptions options;
  private final PageSize pageSize;

  private JdbcWriter(
      Database database, JdbcStateStore store, WriteOptions options, PageSize pageSize) {
    this.database = database;
    this.store = store;
    this.options = options;
    this.pageSize = pageSize;
  }

  public static JdbcWriter into(Database database) {
    return new JdbcWriter(
        database,
        new JdbcStateStore(database.connections(), database.schemaName()),
        WriteOptions.DEFAULT,
        PageSize.DEFAULT);
  }

  private JdbcWriter with(WriteOptions changed) {
    return new JdbcWriter(database, store, changed, pageSize);
  }

  /** Inserts each row, and rejects one whose key is present. It needs no key. */
  public JdbcWriter insert() {
    return with(options.withMode(WriteMode.INSERT));
  }

  /** Updates the row with the same key, or else inserts. This is the default. */
  public JdbcWriter upsert() {
    return with(options.withMode(WriteMode.UPSERT));
  }

  /** Inserts a row whose key is absent, and passes over any other. */
  public JdbcWriter insertIfAbsent() {
    return with(options.withMode(WriteMode.INSERT_IF_ABSENT));
  }

  /**
   * Marks rows in place of deleting them, in a column that only the target has. A boolean or a
   * number becomes true or 1, and a timestamp the present time. Writing the row again clears it.
   */
  public JdbcWriter softDelete(String column) {
    return with(options.withSoftDelete(column));
  }

  /** Creates a missing table with its primary key, and adds missing columns to one that exists. */
  public JdbcWriter createMissingTables() {
    return with(options.withCreateMissing());
  }

  /**
   * Lets the target round digits of numbers and times, and drop trailing spaces, that it cannot
   * keep. Without this, such a row is rejected.
   */
  public JdbcWriter allowRounding() {
    return with(options.withRounding());
  }

  /** The most rows in a page. */
  public JdbcWriter pageRows(int rows) {
    return new JdbcWriter(database, store, options, new PageSize(rows, pageSize.bytes()));
  }

  /** The most bytes in a page. Each thread of a load holds about six pages. */
  public JdbcWriter pageBytes(int bytes) {
    return new JdbcWriter(database, store, options, new PageSize(pageSize.rows(), bytes));
  }

  @Override
  public String destination() {
    return database.toString();
  }

  @Override
  public ConnectionUse connectionUse() {
    return database.connections().use();
  }

  @Override
  public PageSize pageSize() {
    return pageSize;
  }

  /** The state tables in the target. */
  @Override
  public Optional<StateStore> stateStore() {
    return Optional.of(store);
  }

  @Override
  public WriterSession open() {
    return new JdbcSession(database.connections(), database.schemaName(), options);
  }

  /** For the library's own modules. */
  @Override
  public Portable<BatchWriter> lend(Set<String> empty) {
    return new Lent(
        database.connections().address(), database.schemaName(), options.forTask(empty));
  }

  private record Lent(Address address, String schema, WriteOptions options)
      implements Portable<BatchWriter> {
    @Override
    public BatchWriter open(Site site) {
      return into(address.open(site).schema(schema)).with(options);
    }
  }
}
