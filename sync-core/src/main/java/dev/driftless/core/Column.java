package dev.driftless.core;

import dev.driftless.core.value.Kind;

/** A named, typed column of a {@link TableSchema}. */
public record Column(String name, ColumnType type, boolean nullable) {

  public Kind kind() {
    return type.kind();
  }
}
