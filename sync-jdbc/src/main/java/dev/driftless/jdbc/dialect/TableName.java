package dev.driftless.jdbc.dialect;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A table's exact name, and that of its schema. */
public record TableName(String schema, String name) implements Serializable {

  // Written out, as generated ones cost a cold JVM several milliseconds.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableName that && schema.equals(that.schema) && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return 31 * schema.hashCode() + name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
