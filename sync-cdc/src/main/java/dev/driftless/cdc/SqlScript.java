package dev.driftless.cdc;

import java.util.List;

/**
 * Statements for a DBA.
 *
 * @param statements each as a JDBC driver takes it
 * @param text all of them, as a file for the database's own client
 */
public record SqlScript(List<String> statements, String text) {

  @Override
  public String toString() {
    return text;
  }
}
