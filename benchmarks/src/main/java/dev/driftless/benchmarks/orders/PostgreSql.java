package dev.driftless.benchmarks.orders;

import dev.driftless.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

final class PostgreSql implements Dialect {
  @Override
  public String timestampType() {
    return "timestamp(6)";
  }

  @Override
  public void fill(TestDatabase database, Path file) throws IOException, SQLException {
    try (Connection connection = database.connect();
        InputStream rows = Files.newInputStream(file)) {
      connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY orders FROM STDIN", rows);
    }
    database.execute("VACUUM (FREEZE, ANALYZE) orders");
  }

  @Override
  public String asText(String value) {
    return "CAST(" + value + " AS text)";
  }

  @Override
  public String asBigint(String value) {
    return "CAST(" + value + " AS bigint)";
  }

  @Override
  public String booleanAsNumber(String value) {
    return "CAST(" + value + " AS integer)";
  }

  @Override
  public String timestampAsText(String value) {
    return "to_char(" + value + ", 'YYYY-MM-DD HH24:MI:SS.US')";
  }

  @Override
  public String hexAsNumber(String value) {
    return "('x' || " + value + ")::bit(60)::bigint";
  }
}
