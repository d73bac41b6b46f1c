package dev.driftless.jdbc.values;

import static java.util.stream.Collectors.joining;

import dev.driftless.jdbc.JdbcWriter;
import java.util.stream.IntStream;

/** The ways in which rows reach a table. Each but the first follows the one before it. */
enum WritePath {
  /** Many rows into an empty table. */
  BULK,
  /** Over 200 rows that update those of a full table. */
  STAGED,
  /** Pages of a few rows, half of which update and half of which insert. */
  FEW_ROWS;

  /** The least count of rows that takes every path. */
  static final int ROWS = 260;

  /** Wipes out what the last load wrote, and returns a writer that takes this path. */
  JdbcWriter prepare(Site target, String table, int columns) {
    if (this == BULK) {
      return target.writer();
    }
    target.execute(
        IntStream.range(0, columns)
            .mapToObj(i -> "`c" + i + "` = NULL")
            .collect(joining(", ", "UPDATE `" + table + "` SET ", "")));
    if (this == STAGED) {
      return target.writer();
    }
    target.execute("DELETE FROM `" + table + "` WHERE `id` % 2 = 1");
    return target.writer().pageRows(16);
  }
}
