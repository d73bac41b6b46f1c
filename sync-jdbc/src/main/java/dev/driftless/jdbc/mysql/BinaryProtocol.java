package dev.driftless.jdbc.mysql;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/**
 * Prepares one statement on the server through MariaDB's driver, which has only a URL option for
 * all. Doubles then come as their bits: printing and parsing them is a third of what a read costs.
 * Long values are sent without escaping.
 */
final class BinaryProtocol {
  private final Method prepare;

  private BinaryProtocol(Method prepare) {
    this.prepare = prepare;
  }

  /** Empty for a driver that has no such method. */
  static Optional<BinaryProtocol> of(Connection connection) throws SQLException {
    try {
      return Optional.of(
          new BinaryProtocol(
              connection
                  .unwrap(Connection.class)
                  .getClass()
                  .getMethod(
                      "prepareInternal",
                      String.class,
                      int.class,
                      int.class,
                      int.class,
                      boolean.class)));
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }

  PreparedStatement prepare(Connection connection, String sql) throws SQLException {
    try {
      return (PreparedStatement)
          prepare.invoke(
              connection.unwrap(prepare.getDeclaringClass()),
              sql,
              Statement.NO_GENERATED_KEYS,
              ResultSet.TYPE_FORWARD_ONLY,
              ResultSet.CONCUR_READ_ONLY,
              true);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
    } catch (IllegalAccessException e) {
      throw new SQLException(e);
    }
  }
}
