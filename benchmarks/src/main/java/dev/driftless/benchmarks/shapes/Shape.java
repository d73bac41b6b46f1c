package dev.driftless.benchmarks.shapes;

import static java.util.stream.Collectors.joining;

import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some tables that are alike, with the same rows every time. After its key, each has a column
 * {@code n} that numbers its rows, a column {@code rev} that rises with each write, and the rest.
 *
 * @param rows in each table
 */
record Shape(String name, int tables, int rows, List<Type> key, List<Type> rest) {
  List<String> names() {
    return IntStream.range(0, tables).mapToObj(i -> "t" + i).toList();
  }

  List<Type> types() {
    return Stream.of(key, List.of(Type.SERIAL, Type.SERIAL), rest).flatMap(List::stream).toList();
  }

  List<String> keyColumns() {
    return IntStream.range(0, key.size()).mapToObj(i -> "k" + i).toList();
  }

  List<String> otherColumns() {
    return Stream.concat(
            Stream.of("n", "rev"), IntStream.range(0, rest.size()).mapToObj(i -> "c" + i))
        .toList();
  }

  /** Makes the tables anew. The constraint, which may be empty, starts with a comma. */
  void create(TestDatabase database, String constraint, List<String> indexed) {
    List<String> columns = Stream.concat(keyColumns().stream(), otherColumns().stream()).toList();
    String body =
        IntStream.range(0, columns.size())
            .mapToObj(
                i -> columns.get(i) + " " + types().get(i).sql(database.engine()) + " NOT NULL")
            .collect(joining(", "));
    List<String> script = new ArrayList<>();
    for (String table : names()) {
      script.add("DROP TABLE IF EXISTS " + table);
      script.add(
          "CREATE TABLE %s (%s, PRIMARY KEY (%s)%s)"
              .formatted(table, body, String.join(", ", keyColumns()), constraint));
      indexed.forEach(
          column -> script.add("CREATE INDEX %1$s_%2$s ON %1$s (%2$s)".formatted(table, column)));
    }
    database.execute(script.toArray(String[]::new));
  }

  String insert(String table) {
    return "INSERT INTO %s VALUES (%s)"
        .formatted(table, String.join(", ", Collections.nCopies(types().size(), "?")));
  }

  void fill(TestDatabase database) throws SQLException {
    List<Type> types = types();
    SplittableRandom random = new SplittableRandom(1);
    try (Connection connection = Loop.connect(database)) {
      for (String table : names()) {
        try (PreparedStatement insert = connection.prepareStatement(insert(table))) {
          for (long n = 1; n <= rows; n++) {
            for (int i = 0; i < types.size(); i++) {
              insert.setObject(i + 1, types.get(i).value(database.engine(), n, random));
            }
            insert.addBatch();
            if (n % batchRows() == 0 || n == rows) {
              insert.executeBatch();
            }
          }
        }
        connection.commit();
      }
    }
    analyze(database);
  }

  void analyze(TestDatabase database) {
    if (database.engine() == Engine.POSTGRESQL) {
      database.execute("VACUUM ANALYZE " + String.join(", ", names()));
    }
  }

  int batchRows() {
    return rest.contains(Type.MEGABYTE) ? 4 : Math.min(2048, 30_000 / types().size());
  }

  /** A sum over the rows that meet a condition, of a hash of their values as the driver's text. */
  long checksum(TestDatabase database, String condition) throws SQLException {
    List<Type> types = types();
    long sum = 0;
    try (Connection connection = Loop.connect(database)) {
      for (String table : names()) {
        try (PreparedStatement select =
            connection.prepareStatement("SELECT * FROM " + table + " WHERE " + condition)) {
          select.setFetchSize(batchRows());
          try (ResultSet row = select.executeQuery()) {
            while (row.next()) {
              sum += hash(types, row, table.hashCode());
            }
          }
        }
      }
    }
    return sum;
  }

  private static long hash(List<Type> types, ResultSet row, long seed) throws SQLException {
    long hash = seed;
    for (int i = 0; i < types.size(); i++) {
      int value =
          types.get(i) == Type.MEGABYTE
              ? Arrays.hashCode(row.getBytes(i + 1))
              : row.getString(i + 1).hashCode();
      hash = Long.rotateLeft((hash + value) * 0x9E3779B97F4A7C15L, 29);
    }
    return hash;
  }
}
