package dev.driftless.core;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link BatchWriter} during one run. It is used by as many threads as it allows. */
@FunctionalInterface
public interface WriterSession extends AutoCloseable {

  /**
   * The state space in which a pipeline lists, in lower case, the tables whose changes it follows.
   * A writer whose store has such an entry of another pipeline knows that the table is shared.
   */
  String FOLLOWED_TABLES = ".followed";

  /**
   * Starts a unit.
   *
   * @param state a transaction of the writer's own {@linkplain BatchWriter#stateStore() store},
   *     which the unit joins and the caller commits; null if the unit commits by itself
   */
  WriteUnit begin(@Nullable StateTransaction state, Outcomes outcomes);

  /**
   * Gets ready for tables, before their first rows, and refuses any that it cannot write.
   *
   * @return a placement for each table, in the same order
   */
  default List<Placement> prepare(List<TableSchema> tables, Purpose purpose) {
    return Collections.nCopies(tables.size(), Placement.UNKNOWN);
  }

  /** Whether its units take {@link Purpose#RECONCILE} and {@link Purpose#KEYS}. */
  default boolean compares() {
    return false;
  }

  /**
   * Whether another pipeline follows changes into a table. Asked only of a writer that has no state
   * store, and so no {@link #FOLLOWED_TABLES}.
   */
  default boolean isShared(TableSchema table) {
    return false;
  }

  /** Hears that rows of a table which fail a filter may come as deletions, unless it is shared. */
  default void filters(TableSchema table) {}

  /** Whether it gives {@link #holdings}. */
  default boolean readsBack() {
    return false;
  }

  /** What the destination has of a table, which need not be prepared. Nothing is created for it. */
  default Holdings holdings(TableSchema table) {
    throw new UnsupportedOperationException("The destination cannot be read back");
  }

  /** Whether a row that is written twice ends as if it had been written once. */
  default boolean isIdempotent() {
    return true;
  }

  /** The most units that may be open at once. */
  default int parallelism() {
    return 1;
  }

  /** Where the rows go, without any secret. */
  default String location() {
    return "";
  }

  /** What tells each of these tables from any other, for those that it has and can tell. */
  default Map<String, String> addresses(Set<String> tables) {
    return Map.of();
  }

  /** Those of these tables that are missing, and that {@link #prepare} would create. */
  default Set<String> toCreate(Set<String> tables) {
    return Set.of();
  }

  /** Called when delivered units should be made ready for use, with a sink for notices. */
  default void finish(Consumer<String> notices) {}

  @Override
  default void close() {}
}
