package dev.driftless.testkit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns the rows of a PostgreSQL {@code COPY} into inserts, as JDBC itself has no such thing. */
final class CopyRows {
  private static final int ROWS_PER_INSERT = 1_000;

  private CopyRows() {}

  static List<String> asInserts(String tableAndColumns, List<String> lines) {
    List<String> inserts = new ArrayList<>();
    for (int from = 0; from < lines.size(); from += ROWS_PER_INSERT) {
      inserts.add(
          lines.subList(from, Math.min(from + ROWS_PER_INSERT, lines.size())).stream()
              .map(CopyRows::row)
              .collect(joining(",", "INSERT INTO " + tableAndColumns + " VALUES ", "")));
    }
    return inserts;
  }

  private static String row(String line) {
    return Arrays.stream(line.split("\t", -1))
        .map(CopyRows::literal)
        .collect(joining(",", "(", ")"));
  }

  /** An escape string shares COPY's backslash sequences, bar the one for a vertical tab. */
  private static String literal(String field) {
    return field.equals("\\N") ? "NULL" : "E'" + field.replace("'", "''") + "'";
  }
}
