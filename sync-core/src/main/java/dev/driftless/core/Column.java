package dev.driftless.core;

import dev.driftless.core.value.Kind;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A named, typed column of a {@link TableSchema}. */
public record Column(String name, ColumnType type, boolean nullable) implements Serializable {

  public Kind kind() {
    return type.kind();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column that
        && name.equals(that.name)
        && type.equals(that.type)
        && nullable == that.nullable;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name + " " + type + (nullable ? "" : " NOT NULL");
  }
}
