package dev.driftless.hashing;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Cluster;
import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.internal.read.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes two tables agree, in one database or across two.
 *
 * <p>It inserts, updates and deletes only what it is asked to, and matches rows by the primary key
 * unless told otherwise. Both tables are compared first. All changes to a table then go in one
 * transaction, with no bad row tolerated. Without a name it keeps no state and creates no table.
 * Immutable and thread-safe: each method returns a new value.
 */
public final class Synchronize {
  private final Instruction instruction;

  private Synchronize(Instruction instruction) {
    this.instruction = instruction;
  }

  /** Starts with the table that is to change. */
  public static Target table(Table target) {
    return new Target(target);
  }

  /** A table that is to change, and has no source yet. */
  public static final class Target {
    private final Table table;

    private Target(Table table) {
      this.table = table;
    }

    public Synchronize from(Table source) {
      return new Synchronize(new Instruction(table, source));
    }
  }

  /**
   * Reads a statement about tables of one database.
   *
   * @throws IllegalArgumentException with the line and column of a mistake
   */
  public static Synchronize statement(String text, Database database) {
    return statement(text, database, Map.of());
  }

  /** Reads a statement in which {@code table@database} names one of these. */
  public static Synchronize statement(String text, Map<String, Database> databases) {
    return new StatementParser(text, null, databases).parse();
  }

  /** Reads a statement in which a table without {@code @database} is in {@code home}. */
  public static Synchronize statement(String text, Database home, Map<String, Database> databases) {
    return new StatementParser(text, home, databases).parse();
  }

  private Synchronize with(Consumer<Instruction> change) {
    Instruction copy = instruction.copy();
    change.accept(copy);
    return new Synchronize(copy);
  }

  /** Inserts the rows that the target lacks. */
  public Synchronize insert() {
    return insertAtMost(Long.MAX_VALUE);
  }

  /** Updates the rows that differ. */
  public Synchronize update() {
    return updateAtMost(Long.MAX_VALUE);
  }

  /** Deletes the rows that the source lacks. An empty source is refused. */
  public Synchronize delete() {
    return deleteAtMost(Long.MAX_VALUE);
  }

  /** Like {@link #insert()}, but a run that would insert more fails, and changes nothing. */
  public Synchronize insertAtMost(long rows) {
    return allow(Operation.INSERT, rows);
  }

  /** Like {@link #update()}, but a run that would update more fails, and changes nothing. */
  public Synchronize updateAtMost(long rows) {
    return allow(Operation.UPDATE, rows);
  }

  /** Like {@link #delete()}, but a run that would delete more fails, and changes nothing. */
  public Synchronize deleteAtMost(long rows) {
    return allow(Operation.DELETE, rows);
  }

  private Synchronize allow(Operation operation, long rows) {
    requireAtLeast(0, rows, operation + "AtMost");
    return with(copy -> copy.caps.merge(operation, rows, Math::min));
  }

  private static void requireAtLeast(long least, long given, String setting) {
    if (given < least) {
      throw new IllegalArgumentException(setting + " must be at least " + least + ", not " + given);
    }
  }

  /** Lets an empty source delete all rows. */
  public Synchronize evenIfEmpty() {
    return with(copy -> copy.evenIfEmpty = true);
  }

  /** Matches rows by these columns, where NULL matches NULL. A key in two rows is an error. */
  public Synchronize identifiedBy(String... columns) {
    requireAtLeast(1, columns.length, "The number of columns in identifiedBy");
    return with(copy -> copy.key = List.of(columns));
  }

  /** Never updates these columns. One that the target generates is not inserted either. */
  public Synchronize except(String... columns) {
    return with(copy -> copy.except.addAll(List.of(columns)));
  }

  /** Updates these columns only along with others. */
  public Synchronize ignoreChangesTo(String... columns) {
    return with(copy -> copy.ignored.addAll(List.of(columns)));
  }

  /**
   * Takes only the source's rows that meet a condition, and deletes only target rows that meet it.
   * Both databases run the text as it is, so it must not hold untrusted input.
   */
  public Synchronize where(String condition) {
    return with(
        copy -> {
          copy.source = copy.source.where(condition);
          copy.target = copy.target.where(condition);
        });
  }

  /** The most rows in one statement. The default is 10,000. */
  public Synchronize batchSize(int rows) {
    requireAtLeast(1, rows, "batchSize");
    return with(copy -> copy.batchSize = rows);
  }

  /** Tolerates so many bad rows, which the report returns. */
  public Synchronize continueOnErrors(long badRows) {
    requireAtLeast(0, badRows, "continueOnErrors");
    return with(copy -> copy.continueOnErrors = badRows);
  }

  /** Lets a table round digits and drop trailing spaces that it cannot keep. */
  public Synchronize allowRounding() {
    return with(copy -> copy.rounding = true);
  }

  /**
   * Keeps state in the target under a pipeline's name. Only one host then runs it at a time, and
   * between PostgreSQL tables a later run reads only the rows that have been written since.
   */
  public Synchronize named(String name) {
    Pipeline.named(name);
    return with(copy -> copy.name = name);
  }

  /**
   * Compares ranges of the tables in the tasks of a cluster. The changes are still made from here,
   * in one transaction. It is for one-way runs.
   *
   * @throws IllegalArgumentException if tasks could not reach a table, or share its snapshot
   */
  public Synchronize on(Cluster cluster) {
    Snapshot.requireLendable(instruction.source.source().database(), cluster);
    Snapshot.requireLendable(instruction.target.source().database(), cluster);
    return with(copy -> copy.cluster = cluster);
  }

  /**
   * Changes both tables, each by what has changed in the other since they last agreed. That is
   * remembered in the target, under this name. By default the source wins a conflict.
   */
  public Synchronize twoWay(String name) {
    return named(name).with(copy -> copy.twoWay = true);
  }

  /** Has one side win each conflict. */
  public Synchronize conflictsGoTo(Conflict.Side side) {
    requireNonNull(side);
    return onConflict(conflict -> side);
  }

  /**
   * Has the row with the greater value in a column win. NULL is the least, a changed row wins over
   * a deleted one, and the source wins a tie.
   */
  public Synchronize conflictsGoToNewer(String column) {
    return onConflict(new NewerWins(column));
  }

  /** Has a function choose the winner of each conflict, in a dry run too. */
  public Synchronize onConflict(Function<Conflict, Conflict.Side> winner) {
    requireNonNull(winner);
    return with(copy -> copy.referee = winner);
  }

  /**
   * Makes the changes.
   *
   * @throws SyncException if it fails. A table that was being changed is then as it was.
   */
  public SynchronizeReport run() {
    if (instruction.caps.isEmpty()) {
      throw new IllegalStateException(
          "Synchronize has nothing to do. Add insert(), update() or delete(), or call dryRun()");
    }
    return new SynchronizeRun(instruction.checked()).run();
  }

  /** Reports what {@link #run()} would do, or with no operation what all three would. */
  public SynchronizeReport dryRun() {
    Synchronize asked = instruction.caps.isEmpty() ? insert().update().delete() : this;
    return new SynchronizeRun(asked.instruction.checked()).dryRun();
  }

  /** The conflicts of its two-way runs, oldest first, each with the row that lost. */
  public List<Conflict.Outcome> conflicts() {
    return ConflictLog.of(instruction).read();
  }

  /** Removes the recorded conflicts. */
  public void clearConflicts() {
    ConflictLog.of(instruction).clear();
  }
}
