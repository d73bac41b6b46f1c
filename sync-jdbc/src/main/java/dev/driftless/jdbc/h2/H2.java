package dev.driftless.jdbc.h2;

import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.CycleWriter;
import dev.driftless.jdbc.dialect.Ddl;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.Sessions;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** H2 2.x, embedded or as a server. */
public final class H2 implements Dialect {
  static final String NAME = "H2";

  /** A lock that was not granted, a concurrent update, and a broken or closed connection. */
  private static final Set<String> PASSING = Set.of("HYT00", "90131", "90067", "90007");

  /** Bad hex digits, a trigger's exception, and a value that an ENUM or a domain refuses. */
  private static final Set<String> ABOUT_A_ROW = Set.of("90003", "90004", "90044", "90095");

  private static final Pattern TOO_LONG =
      Pattern.compile("Value too long for column \"(\\w+) [A-Z]");

  private static final Pattern SEQUENCE =
      Pattern.compile("NEXT VALUE FOR (\"((?:[^\"]|\"\")+)\"\\.\"((?:[^\"]|\"\")+)\")");

  private final Sessions sessions = new H2Sessions();
  private final Catalog catalog = new H2Catalog();
  private final Ddl ddl = new H2Ddl();

  /** Refuses a database that each connection would have to itself. */
  public H2(Connection connection) throws SQLException {
    if (connection.getMetaData().getURL().equals("jdbc:h2:mem:")) {
      throw new IllegalArgumentException(
          "An unnamed in-memory H2 database is private to one connection, and a pipeline needs several. Name it, as in jdbc:h2:mem:shop");
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Sessions sessions() {
    return sessions;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Ddl ddl() {
    return ddl;
  }

  @Override
  public Fault classify(SQLException e) {
    String state = Objects.requireNonNullElse(e.getSQLState(), "");
    Fault.Cause cause = Fault.standardCause(e);
    if (state.equals("23506")) {
      cause = Fault.Cause.FOREIGN_KEY;
    } else if (ABOUT_A_ROW.contains(state)) {
      cause = Fault.Cause.VALUE;
    } else if (PASSING.contains(state)) {
      cause = Fault.Cause.PASSING;
    }
    // A clash on an index quotes the other row, whole.
    String text =
        String.valueOf(e.getMessage())
            .split("; SQL statement:", 2)[0]
            .replaceAll("(?s)( VALUES)? \\( /\\*.*", "\"");
    Matcher column = TOO_LONG.matcher(text);
    return new Fault(cause, state, text, column.find() ? column.group(1) : "", -1);
  }

  /** H2 checks row by row, and only an administrator can turn that off, with a commit. */
  @Override
  public Optional<CycleWriter> cycleWriter(Transaction tx) {
    return Optional.empty();
  }

  /** What fills a column, with the start of a statement that alters it. */
  private record Generator(
      String column, String alter, String set, long next, long step, long min, long max) {}

  private List<Generator> generators(Transaction tx, TableInfo table) {
    record Filled(Generator own, boolean identity, String byDefault) {}
    List<Generator> generators = new ArrayList<>();
    for (Filled filled :
        tx.query(
            """
            SELECT column_name, identity_base, identity_increment, identity_minimum, identity_maximum, is_identity = 'YES', COALESCE(column_default, '')
            FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND numeric_scale = 0
            """,
            row ->
                new Filled(
                    generator(
                        row.getString(1),
                        "ALTER TABLE "
                            + quote(table.name())
                            + " ALTER COLUMN "
                            + quote(row.getString(1)),
                        " SET",
                        row),
                    row.getBoolean(6),
                    row.getString(7)),
            table.name().schema(),
            table.name().name())) {
      Matcher sequence = SEQUENCE.matcher(filled.byDefault());
      if (filled.identity()) {
        generators.add(filled.own());
      } else if (sequence.matches()) {
        generators.addAll(
            tx.query(
                "SELECT 1, base_value, increment, minimum_value, maximum_value FROM information_schema.sequences WHERE sequence_schema = ? AND sequence_name = ?",
                row ->
                    generator(
                        filled.own().column(), "ALTER SEQUENCE " + sequence.group(1), "", row),
                sequence.group(2).replace("\"\"", "\""),
                sequence.group(3).replace("\"\"", "\"")));
      }
    }
    return generators;
  }

  private static Generator generator(String column, String alter, String set, ResultSet row)
      throws SQLException {
    return new Generator(
        column, alter, set, row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5));
  }

  @Override
  public void advanceSequences(Transaction tx, TableInfo table) {
    for (Generator generator : generators(tx, table)) {
      String last =
          tx.strings(
                  "SELECT %s(%s) FROM %s WHERE %2$s BETWEEN ? AND ?"
                      .formatted(
                          generator.step() > 0 ? "MAX" : "MIN",
                          quote(generator.column()),
                          quote(table.name())),
                  generator.min(),
                  generator.max())
              .get(0);
      if (last != null
          && Long.parseLong(last) != (generator.step() > 0 ? generator.max() : generator.min())
          && Long.compare(Long.parseLong(last), generator.next())
              != -Long.signum(generator.step())) {
        tx.execute(
            generator.alter()
                + " RESTART WITH "
                + Math.addExact(Long.parseLong(last), generator.step()));
      }
    }
  }

  @Override
  public boolean confineSequence(
      Transaction tx, TableInfo table, ColumnInfo column, long first, long next, long last) {
    for (Generator generator : generators(tx, table)) {
      if (generator.column().equals(column.name())
          && (generator.min() != first || generator.max() != last)) {
        long start =
            Math.min(last, generator.next() > last ? next : Math.max(generator.next(), next));
        tx.execute(
            "%s%s MINVALUE %s%2$s MAXVALUE %4$s START WITH %3$s RESTART WITH %5$s"
                .formatted(generator.alter(), generator.set(), first, last, start));
      }
    }
    return true;
  }
}
