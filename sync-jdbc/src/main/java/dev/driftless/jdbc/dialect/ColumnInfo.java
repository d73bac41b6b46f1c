package dev.driftless.jdbc.dialect;

import dev.driftless.core.Column;

/** A column of a table, view or query, with the mapping of its type. */
public record ColumnInfo(Column column, Role role, Mapping mapping) {

  /** Who decides a column's value. */
  public enum Role {
    PLAIN,
    /** An identity that an insert may override, and no update may touch. */
    FIXED,
    /** The database computes it. */
    COMPUTED
  }

  public String name() {
    return column.name();
  }
}
