package dev.driftless.benchmarks.orders;

import dev.driftless.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** The definition of {@code orders}: a {@code bigint} key and 11 columns. */
public final class OrdersTable {
  private static final String CREATE =
      """
      CREATE TABLE orders (
        id bigint NOT NULL PRIMARY KEY,
        customer_id integer NOT NULL,
        quantity integer NOT NULL %s,
        status varchar(16) %s,
        email varchar(%s) NOT NULL,
        note text,
        amount decimal(12, 2) NOT NULL,
        weight double precision,
        paid boolean NOT NULL,
        due_on date,
        created_at %4$s NOT NULL,
        updated_at %4$s)""";

  private OrdersTable() {}

  /** Replaces the table with one that holds the file's rows. */
  public static void fill(TestDatabase database, Path file) {
    recreate(database, Flaw.NONE);
    try {
      Dialect.of(database).fill(database, file);
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("Cannot fill orders in " + database, e);
    }
  }

  /** Replaces the table with an empty one that refuses rows with the given flaw. */
  public static void recreate(TestDatabase database, Flaw refused) {
    database.execute(
        "DROP TABLE IF EXISTS orders",
        CREATE.formatted(
            refused == Flaw.CHECK ? "CHECK (" + Flaw.CHECK.goodRows() + ")" : "",
            refused == Flaw.METADATA ? "NOT NULL" : "",
            refused == Flaw.METADATA ? Flaw.NARROW_EMAIL : 2 * Flaw.NARROW_EMAIL,
            Dialect.of(database).timestampType()));
  }
}
