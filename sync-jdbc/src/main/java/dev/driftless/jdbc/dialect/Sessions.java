package dev.driftless.jdbc.dialect;

import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** How a kind of database does transactions, snapshots and locks. */
public interface Sessions {

  /**
   * Sets up a transaction on a connection whose auto-commit is off. Whatever would outlast the
   * transaction is undone through {@link Transaction#afterwards}.
   */
  void begin(Transaction tx, Access access, Duration lockWait, Duration idleLimit)
      throws SQLException;

  /**
   * Fixes what a new {@link Access#SNAPSHOT} transaction sees of these tables.
   *
   * @return what makes another such transaction see the same, if the database can share a snapshot
   */
  Optional<Consumer<Transaction>> takeSnapshot(Transaction tx, List<TableName> tables);

  /** Whether what {@link #takeSnapshot} returns is serializable, and works in another process. */
  default boolean lendsSnapshots() {
    return false;
  }

  /** Before a snapshot's first query, holds off DDL after which it would see these tables empty. */
  default void guard(Transaction tx, List<TableName> tables) {}

  /** Identifies the database, alike for every connection to it and without any secret. */
  String location(Transaction tx);

  /** What tells two servers apart that have one location, as each shop's localhost. */
  default String serverId(Transaction tx) {
    return "";
  }

  /** SQL for the database's clock, in milliseconds since 1970. */
  String clockMillis();

  /** What follows FROM in a SELECT that keeps its rows from changing until the commit. */
  String shareLock(String table, String condition);

  /** Undoes all since a savepoint, or throws if the fault has cost more than that. */
  default void rollBack(Transaction tx, Savepoint to, Fault fault) throws SQLException {
    tx.connection().rollback(to);
  }

  default void release(Transaction tx, Savepoint savepoint) throws SQLException {
    tx.connection().releaseSavepoint(savepoint);
  }

  /**
   * A query of one table that keeps others from changing its rows before this transaction has.
   *
   * @param query gives the plain query, with the text that it gets after the table's alias
   */
  default Sql lockForUpdate(Function<String, Sql> query) {
    return query.apply("").add(singleWriter() ? "" : " FOR UPDATE");
  }

  /** Whether only one transaction can write at a time. */
  default boolean singleWriter() {
    return false;
  }

  /** Whether an open read keeps other connections from committing. */
  default boolean readersBlockWriters(Transaction tx) {
    return false;
  }
}
