package dev.driftless.testkit;

/**
 * A kind of database to test against. Thread-safe.
 *
 * <p>Each kind of server is started once per JVM, on first use, and removed when the JVM ends. It
 * runs in a container where Docker is available, and otherwise from local binaries as described at
 * {@link Server}. Its zone is not UTC and durability is off; SQL modes, packet limits and the like
 * keep their defaults. A test that changes a global setting must put it back.
 */
public enum Engine {
  POSTGRESQL("\""),
  MARIADB("`"),
  MYSQL("`"),
  SQLITE("\""),
  H2("\"");

  private final String quote;

  Engine(String quote) {
    this.quote = quote;
  }

  /**
   * Creates an empty UTF-8 database, which the caller closes. Where no server can be had, the
   * calling test is skipped, or fails if the environment has {@code CI=true}.
   */
  public TestDatabase newDatabase() {
    return switch (this) {
      case POSTGRESQL, MARIADB, MYSQL -> SharedServers.of(this).newDatabase();
      case SQLITE -> FileDatabases.sqlite();
      case H2 -> FileDatabases.h2();
    };
  }

  /** Quotes one identifier, so that it keeps its case and may hold any character. */
  public String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }
}
