package dev.driftless.jdbc.internal.write;

/** What to do with a row whose key may be present. */
public enum WriteMode {
  INSERT,
  UPSERT,
  INSERT_IF_ABSENT
}
