package dev.driftless.benchmarks.shapes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.testkit.Engine;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.SplittableRandom;
import java.util.UUID;

/** The type of a generated column. Those up to {@link #DIGIT} can be part of a key. */
enum Type {
  SERIAL,
  /** Nearly all values lie close together, and a few very far away. */
  SKEWED,
  RANDOM_UUID,
  CODE,
  DIGIT,
  INTEGER,
  TEXT,
  DECIMAL,
  DOUBLE,
  TIMESTAMP,
  MEGABYTE,
  JSON,
  /** Text where the database has no arrays. */
  ARRAY;

  private static final LocalDateTime START = LocalDateTime.of(2020, 1, 1, 0, 0);

  private static boolean hasArrays(Engine engine) {
    return engine == Engine.POSTGRESQL || engine == Engine.H2;
  }

  private static boolean hasUuids(Engine engine) {
    return hasArrays(engine) || engine == Engine.MARIADB;
  }

  String sql(Engine engine) {
    boolean mySql = engine == Engine.MARIADB || engine == Engine.MYSQL;
    return switch (this) {
      case SERIAL, SKEWED -> "bigint";
      case RANDOM_UUID -> hasUuids(engine) ? "uuid" : "char(36)";
      case CODE, TEXT -> "varchar(80)";
      case DIGIT, INTEGER -> "integer";
      case DECIMAL -> "decimal(12, 2)";
      case DOUBLE -> "double precision";
      case TIMESTAMP -> mySql ? "datetime(6)" : "timestamp";
      case MEGABYTE -> engine == Engine.POSTGRESQL ? "bytea" : mySql ? "longblob" : "blob";
      case JSON ->
          engine == Engine.POSTGRESQL ? "jsonb" : engine == Engine.SQLITE ? "text" : "json";
      case ARRAY -> hasArrays(engine) ? "integer array" : "text";
    };
  }

  /** Its value in row {@code n}. */
  Object value(Engine engine, long n, SplittableRandom random) {
    return switch (this) {
      case SERIAL -> n;
      case SKEWED -> n % 1000 == 0 ? n << 36 : n;
      case RANDOM_UUID -> {
        UUID uuid = UUID.nameUUIDFromBytes(Long.toString(n).getBytes(UTF_8));
        yield hasUuids(engine) ? uuid : uuid.toString();
      }
      case CODE -> Integer.toString(random.nextInt(1 << 20), 36) + "/item-" + n;
      case DIGIT -> (int) (n % 10);
      case INTEGER -> random.nextInt(1_000_000);
      case TEXT -> "Große Straße " + random.nextInt(100_000) + ", c/o " + random.nextInt(1000);
      case DECIMAL -> BigDecimal.valueOf(random.nextLong(100_000_000), 2);
      case DOUBLE -> random.nextDouble(1000);
      case TIMESTAMP -> START.plusNanos(1000 * random.nextLong(100_000_000_000_000L));
      case MEGABYTE -> {
        byte[] bytes = new byte[1 << 20];
        random.nextBytes(bytes);
        yield bytes;
      }
      case JSON -> {
        String json =
            "{\"sku\":%s,\"tags\":[\"a\",\"b%s\"],\"size\":{\"w\":%s,\"h\":2}}"
                .formatted(n, random.nextInt(100), random.nextInt(100));
        yield engine == Engine.H2 ? json.getBytes(UTF_8) : json;
      }
      case ARRAY ->
          hasArrays(engine)
              ? random.ints(8, 0, 1000).boxed().toArray(Integer[]::new)
              : random.ints(8, 0, 1000).boxed().toList().toString();
    };
  }

  /** Reads a value in a form that outlives its result set. None is NULL. */
  Object read(Engine engine, ResultSet row, int index) throws SQLException {
    if (this == MEGABYTE) {
      return row.getBytes(index);
    } else if (this == TIMESTAMP && engine != Engine.SQLITE) {
      return row.getObject(index, LocalDateTime.class);
    }
    return this == ARRAY && hasArrays(engine)
        ? row.getArray(index).getArray()
        : row.getObject(index);
  }
}
