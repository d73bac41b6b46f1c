package dev.driftless.hashing;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.ChangeDetector;
import dev.driftless.core.ConnectionUse;
import dev.driftless.core.Contents;
import dev.driftless.core.Run;
import dev.driftless.core.internal.compare.ComparingRun;
import dev.driftless.hashing.internal.rows.ColumnsRun;
import dev.driftless.hashing.internal.rows.Definition;
import dev.driftless.hashing.internal.rows.HashColumns;
import dev.driftless.hashing.internal.rows.HashingFile;
import dev.driftless.hashing.internal.rows.Hashset;
import dev.driftless.hashing.internal.rows.Records;
import dev.driftless.hashing.internal.rows.Register;
import dev.driftless.hashing.internal.rows.SideTableRun;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.internal.read.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A detector that sends a record when it was never sent, or when the hash of its attributes has
 * changed. The attributes decide when a record is sent, and all its columns go.
 *
 * <p>By default it hashes all columns with MD5, and keeps the hashes in the pipeline's state. It
 * then needs only SELECT, and also finds deletions. Except on PostgreSQL, each run reads every row.
 * Immutable and thread-safe.
 */
public final class RowHashes implements ChangeDetector {
  private final Definition definition;
  private final @Nullable HashColumns columns;

  private RowHashes(Definition definition, @Nullable HashColumns columns) {
    this.definition = definition;
    this.columns = columns;
  }

  /** Follows a table that has a primary key, or a named one. */
  public static RowHashes of(Table table) {
    return new RowHashes(Definition.of(table.source()), null);
  }

  /**
   * Follows what a JSON hashing file describes. It uses hash columns if the table has them or the
   * file names any.
   *
   * @throws IllegalArgumentException if the file is malformed, or names an unknown key, table or
   *     column
   */
  public static RowHashes fromFile(Database database, Path file) {
    try {
      HashingFile read = HashingFile.read(file);
      Definition definition = read.definition(name -> database.table(name).source());
      Hashset found = Hashset.find(definition, read.columns(), notice -> {});
      found.tryFilters();
      boolean inColumns = read.namesColumns() || read.columns().areIn(found.base().info());
      return new RowHashes(definition, inColumns ? read.columns() : null);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("Hashing file " + file + ": " + e.getMessage(), e);
    }
  }

  /** MD5, SHA-1, SHA-256 or SHA-512. */
  public RowHashes algorithm(String name) {
    return new RowHashes(definition.withAlgorithm(name), columns);
  }

  /**
   * Hashes only these: each a column of the base table, {@code Table.Column} or {@code Table.*}.
   * The keys of related rows are always hashed.
   */
  public RowHashes attributes(String... names) {
    if (names.length == 0) {
      throw new IllegalArgumentException("attributes needs at least one column");
    }
    return new RowHashes(definition.withAttributes(List.of(names)), columns);
  }

  /** Also hashes the related rows of a table that a foreign key joins to one of the others. */
  public RowHashes including(Table related) {
    return new RowHashes(definition.withRelated(related.source(), null), columns);
  }

  /**
   * Also hashes the related rows of a table, by a join in the source's SQL such as {@code
   * "Lines.OrderNo = Orders.No"}. It runs as it is, so it must not hold untrusted input.
   */
  public RowHashes including(Table related, String join) {
    return new RowHashes(definition.withRelated(related.source(), requireNonNull(join)), columns);
  }

  /**
   * Adds a condition in the source's SQL. On the base table it limits which records are sent, and
   * on a related table only which rows are hashed. It runs as it is, so it must not hold untrusted
   * input.
   */
  public RowHashes filter(String condition) {
    return new RowHashes(definition.withFilter(condition), columns);
  }

  /** Delivers each record's related rows with it, in a JSON column named after their table. */
  public RowHashes nested() {
    return new RowHashes(definition.withNesting(), columns);
  }

  /** Like {@link #inColumns(String, String, String)}, with SourceHash, TargetHash and IsSync. */
  public RowHashes inColumns() {
    return new RowHashes(definition, HashColumns.DEFAULT);
  }

  /**
   * Keeps the hashes in three columns of the base table, which it adds if they are missing. It then
   * sees no deleted rows. Columns that another pipeline owns are refused.
   *
   * @param sourceHash that of the row as it was last read
   * @param targetHash that of the row as it was last delivered
   * @param isSync whether the two are equal
   */
  public RowHashes inColumns(String sourceHash, String targetHash, String isSync) {
    return new RowHashes(definition, new HashColumns(sourceHash, targetHash, isSync));
  }

  @Override
  public void open(Run run) {
    if (columns == null) {
      new SideTableRun((ComparingRun) run, definition).run();
    } else {
      new ColumnsRun((ComparingRun) run, definition, columns).run();
    }
  }

  @Override
  public Optional<Contents> contents() {
    return Optional.of(
        new Contents() {
          @Override
          public void lend(Run run, Consumer<List<Contents.Table>> borrower) {
            Hashset hashset = Hashset.find(definition, columns, run::notice);
            try (Records records = new Records(hashset, run.pageSize())) {
              borrower.accept(List.of(new Contents.Table(hashset.schema(), records::scan)));
            }
          }

          @Override
          public void catchUp(Run run) {
            open(run);
          }
        });
  }

  /** Hash columns hold all that it has to remember. */
  @Override
  public boolean needsState() {
    return columns == null;
  }

  @Override
  public String strategy() {
    return columns == null ? "row hashes" : "hash columns";
  }

  @Override
  public Map<String, String> addresses() {
    return Source.addresses(List.of(definition.base()));
  }

  @Override
  public List<String> tables() {
    return List.of(definition.base().name().name());
  }

  /** Lets another pipeline have its hash columns. They stay in the table. */
  @Override
  public void uninstall(String pipeline) {
    if (columns != null) {
      new Register(definition.base()).release(pipeline);
    }
  }

  @Override
  public ConnectionUse connectionUse() {
    return definition.base().database().use();
  }
}
