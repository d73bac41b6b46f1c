package dev.driftless.benchmarks.child;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;

/** A database's URL and login, handed to a contestant's JVM in its environment. */
public record Endpoint(String url, String user, String password) {
  public static final String SOURCE = "SOURCE";
  public static final String TARGET = "TARGET";

  static Endpoint fromEnvironment(String side) {
    return new Endpoint(
        variable(side + "_URL"), variable(side + "_USER"), variable(side + "_PASSWORD"));
  }

  public Map<String, String> asVariables(String side) {
    return Map.of(side + "_URL", url, side + "_USER", user, side + "_PASSWORD", password);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  static String variable(String name) {
    return requireNonNull(System.getenv(name), name + " is not set");
  }

  @Override
  public String toString() {
    return user + " at " + url;
  }
}
