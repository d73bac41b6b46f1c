package dev.driftless.benchmarks.orders;

import dev.driftless.testkit.TestDatabase;
import java.nio.file.Path;

/** Public for its {@code LOAD DATA} statement, which a contestant runs too. */
public final class MariaDb implements Dialect {
  MariaDb() {}

  public static String loadData(Path file) {
    return "LOAD DATA LOCAL INFILE '%s' INTO TABLE orders CHARACTER SET utf8mb4"
        .formatted(file.toString().replace("\\", "\\\\").replace("'", "''"));
  }

  @Override
  public String timestampType() {
    return "datetime(6)";
  }

  @Override
  public void fill(TestDatabase database, Path file) {
    database.execute(loadData(file), "ANALYZE TABLE orders");
  }

  @Override
  public String asText(String value) {
    return "CAST(" + value + " AS char CHARACTER SET utf8mb4)";
  }

  @Override
  public String asBigint(String value) {
    return "CAST(" + value + " AS signed)";
  }

  @Override
  public String booleanAsNumber(String value) {
    return value;
  }

  @Override
  public String timestampAsText(String value) {
    return "date_format(" + value + ", '%Y-%m-%d %H:%i:%s.%f')";
  }

  @Override
  public String hexAsNumber(String value) {
    return "CAST(conv(" + value + ", 16, 10) AS signed)";
  }
}
