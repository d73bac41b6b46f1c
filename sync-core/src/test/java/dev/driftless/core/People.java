package dev.driftless.core;

import dev.driftless.core.value.Kind;
import java.util.List;
import java.util.stream.IntStream;

/** The table that most tests send. */
final class People {
  static final TableSchema PEOPLE =
      TableSchema.named("people")
          .column("id", Kind.INT32)
          .column("name", Kind.TEXT)
          .identifiedBy("id");

  private People() {}

  static Row person(int id) {
    return PEOPLE.row(id, "name" + id);
  }

  /** A row that a {@link FakeTarget} rejects. */
  static Row bad(int id) {
    return PEOPLE.row(id, "bad");
  }

  /** The people with ids from 1. */
  static List<Row> people(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(People::person).toList();
  }

  static List<Integer> ids(Rows rows) {
    return rows.stream().map(row -> row.getInt("id")).toList();
  }
}
