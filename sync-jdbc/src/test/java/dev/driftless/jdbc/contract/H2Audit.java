package dev.driftless.jdbc.contract;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.api.Trigger;

/** Notes each inserted id in the table whose name ends in LOG in place of A. */
public final class H2Audit implements Trigger {
  private String log = "";

  @Override
  public void init(
      Connection connection,
      String schema,
      String trigger,
      String table,
      boolean before,
      int type) {
    log = table.replaceFirst("A$", "LOG");
  }

  @Override
  public void fire(Connection connection, Object[] old, Object[] row) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("INSERT INTO " + log + " VALUES (" + row[0] + ")");
    }
  }
}
