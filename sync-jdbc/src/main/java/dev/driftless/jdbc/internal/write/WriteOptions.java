package dev.driftless.jdbc.internal.write;

import dev.driftless.core.TableSchema;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a writer treats rows and tables.
 *
 * @param softDelete the column that marks a deleted row, or null to delete
 * @param compared if a comparison with the table has found the rows, the schema of those to insert.
 *     Any other is only updated or deleted. No key then comes twice, and keys match exactly, NULL
 *     too.
 * @param empty the tables that another process found without rows when the run began
 */
public record WriteOptions(
    WriteMode mode,
    @Nullable String softDelete,
    boolean createMissing,
    boolean rounding,
    @Nullable TableSchema compared,
    Set<String> empty)
    implements Serializable {

  public static final WriteOptions DEFAULT =
      new WriteOptions(WriteMode.UPSERT, null, false, false, null, Set.of());

  public WriteOptions {
    if (softDelete != null && mode != WriteMode.UPSERT) {
      throw new IllegalArgumentException(
          "softDelete needs upsert(), since insert() and insertIfAbsent() would leave a returning row marked");
    }
  }

  public WriteOptions withMode(WriteMode other) {
    return new WriteOptions(other, softDelete, createMissing, rounding, compared, empty);
  }

  public WriteOptions withSoftDelete(String column) {
    return new WriteOptions(mode, column, createMissing, rounding, compared, empty);
  }

  public WriteOptions withCreateMissing() {
    return new WriteOptions(mode, softDelete, true, rounding, compared, empty);
  }

  public WriteOptions withCompared(TableSchema insertions) {
    return new WriteOptions(mode, softDelete, createMissing, rounding, insertions, empty);
  }

  /** For a task of a run that has prepared the tables, and may have filled them since. */
  public WriteOptions forTask(Set<String> emptyAtFirst) {
    return new WriteOptions(mode, softDelete, false, rounding, compared, Set.copyOf(emptyAtFirst));
  }

  public WriteOptions withRounding() {
    return new WriteOptions(mode, softDelete, createMissing, true, compared, empty);
  }
}
