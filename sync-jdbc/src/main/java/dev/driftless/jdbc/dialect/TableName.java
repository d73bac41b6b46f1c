package dev.driftless.jdbc.dialect;

/** A table's exact name, and that of its schema. */
public record TableName(String schema, String name) {

  @Override
  public String toString() {
    return name;
  }
}
