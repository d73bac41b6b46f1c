package dev.driftless.jdbc;

import dev.driftless.core.TableSchema;
import dev.driftless.jdbc.internal.read.Source;
import java.util.List;

/**
 * A table, view or query to read from. Its columns are looked up at each run. Immutable and
 * thread-safe.
 */
public final class Table {
  private final Source source;

  Table(Source source) {
    this.source = source;
  }

  public String name() {
    return source.name().name();
  }

  /** Its columns and key, as they are now. */
  public TableSchema schema() {
    return source.database().read(tx -> Source.describe(tx, List.of(source))).get(0).schema();
  }

  /**
   * Only the rows that meet a condition, which the database evaluates. The text runs as it is, so
   * it must not hold untrusted input.
   */
  public Table where(String condition) {
    return new Table(source.where(condition));
  }

  /** Names the columns that identify a row, where there is no primary key or it is not the one. */
  public Table identifiedBy(String... columns) {
    if (columns.length == 0) {
      throw new IllegalArgumentException("identifiedBy needs at least one column");
    }
    return new Table(source.identifiedBy(List.of(columns)));
  }

  /** For the library's own modules. */
  public Source source() {
    return source;
  }

  @Override
  public String toString() {
    return name();
  }
}
