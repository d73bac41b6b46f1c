package dev.driftless.jdbc.h2;

import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.CycleWriter;
import dev.driftless.jdbc.dialect.Ddl;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.Sessions;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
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
            .replaceAll("(?s) VALUES \\( /\\*.*", "\"");
    Matcher column = TOO_LONG.matcher(text);
    return new Fault(cause, state, text, column.find() ? column.group(1) : "", -1);
  }

  /** H2 checks row by row, and only an administrator can turn that off, with a commit. */
  @Override
  public Optional<CycleWriter> cycleWriter(Transaction tx) {
    return Optional.empty();
  }

  @Override
  public void advanceSequences(Transaction tx, TableInfo table) {
    record Filled(String column, boolean identity, long next, long step, String byDefault) {}
    List<Filled> columns =
        tx.query(
            """
            SELECT column_name, is_identity = 'YES', identity_base, identity_increment, COALESCE(column_default, '')
            FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND numeric_scale = 0
            """,
            row ->
                new Filled(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getString(5)),
            table.name().schema(),
            table.name().name());
    for (Filled filled : columns) {
      Matcher sequence = SEQUENCE.matcher(filled.byDefault());
      if (filled.identity()) {
        String alter =
            "ALTER TABLE " + quote(table.name()) + " ALTER COLUMN " + quote(filled.column());
        restart(tx, alter, table, filled.column(), filled.next(), filled.step());
      } else if (sequence.matches()) {
        long[] state =
            tx.query(
                    "SELECT base_value, increment FROM information_schema.sequences WHERE sequence_schema = ? AND sequence_name = ?",
                    row -> new long[] {row.getLong(1), row.getLong(2)},
                    sequence.group(2).replace("\"\"", "\""),
                    sequence.group(3).replace("\"\"", "\""))
                .get(0);
        restart(
            tx, "ALTER SEQUENCE " + sequence.group(1), table, filled.column(), state[0], state[1]);
      }
    }
  }

  private void restart(
      Transaction tx, String alter, TableInfo table, String column, long next, long step) {
    String last =
        tx.strings(
                "SELECT "
                    + (step > 0 ? "MAX(" : "MIN(")
                    + quote(column)
                    + ") FROM "
                    + quote(table.name()))
            .get(0);
    if (last != null && Long.compare(Long.parseLong(last), next) != -Long.signum(step)) {
      tx.execute(alter + " RESTART WITH " + Math.addExact(Long.parseLong(last), step));
    }
  }
}
