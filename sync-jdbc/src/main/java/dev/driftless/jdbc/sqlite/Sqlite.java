package dev.driftless.jdbc.sqlite;

import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.ChecksOff;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.CycleWriter;
import dev.driftless.jdbc.dialect.Ddl;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.RowWriter;
import dev.driftless.jdbc.dialect.Sessions;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQLite 3.37 and later, through the Xerial driver. */
public final class Sqlite implements Dialect {
  static final String NAME = "SQLite";

  private static final Pattern MESSAGE =
      Pattern.compile("^\\[(\\w+)][^(]*\\((.*)\\)$", Pattern.DOTALL);

  private static final Pattern OPEN_MODE = Pattern.compile("[?&]open_mode=(\\d{1,9})");

  private final Sessions sessions = new SqliteSessions();
  private final Catalog catalog = new SqliteCatalog();
  private final Ddl ddl = new SqliteDdl();

  /** Refuses a database that each connection would have to itself. */
  public Sqlite(Connection connection) throws SQLException {
    String url = String.valueOf(connection.getMetaData().getURL());
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("SELECT file FROM pragma_database_list WHERE name = 'main'")) {
      if (row.next()
          && row.getString(1).isEmpty()
          && !url.contains("cache=shared")
          && !url.contains("vfs=memdb")) {
        throw new IllegalArgumentException(
            "An in-memory SQLite database is private to one connection, and a pipeline needs several. Use a file");
      }
    }
  }

  /** A pool must be told, since the driver refuses to have that flag set to anything else. */
  public static boolean opensReadOnly(String url) {
    Matcher mode = OPEN_MODE.matcher(url);
    return mode.find() && (Integer.parseInt(mode.group(1)) & 1) != 0;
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

  /** SQLite has no SQLState, so its errors get the standard one for their kind. */
  @Override
  public Fault classify(SQLException e) {
    Matcher parts = MESSAGE.matcher(String.valueOf(e.getMessage()));
    if ("database connection closed".equals(e.getMessage())) {
      return Fault.of(Fault.Cause.PASSING, "08003", e.getMessage());
    } else if (!parts.matches()) {
      return Fault.of(Fault.standardCause(e), e.getSQLState(), e.getMessage());
    }
    String code = parts.group(1);
    String text = parts.group(2);
    if (text.startsWith("UNIQUE constraint")) {
      return Fault.of(Fault.Cause.UNIQUE, "23505", text);
    } else if (text.startsWith("FOREIGN KEY constraint")) {
      return Fault.of(Fault.Cause.FOREIGN_KEY, "23503", text);
    } else if (code.startsWith("SQLITE_CONSTRAINT")) {
      return Fault.of(
          Fault.Cause.VALUE,
          code.endsWith("CHECK") ? "23514" : code.endsWith("NOTNULL") ? "23502" : "23000",
          text);
    } else if (code.equals("SQLITE_MISMATCH") || code.equals("SQLITE_TOOBIG")) {
      return Fault.of(Fault.Cause.VALUE, "22000", text);
    }
    return Fault.of(
        code.startsWith("SQLITE_BUSY") || code.startsWith("SQLITE_LOCKED")
            ? Fault.Cause.PASSING
            : Fault.Cause.OTHER,
        "",
        text);
  }

  @Override
  public RowWriter writer(Transaction tx) {
    return new SqliteWriter(tx);
  }

  @Override
  public Optional<CycleWriter> cycleWriter(Transaction tx) {
    return Optional.of(
        new ChecksOff(tx, "PRAGMA defer_foreign_keys = ON", "PRAGMA defer_foreign_keys = OFF"));
  }

  /** Only a key of the type INTEGER is generated, and it follows the highest in the table. */
  @Override
  public boolean confineSequence(
      Transaction tx, TableInfo table, ColumnInfo column, long first, long next, long last) {
    return !column.column().type().declaration().equalsIgnoreCase("INTEGER");
  }

  /** Only a key with AUTOINCREMENT has a counter. */
  @Override
  public boolean startCounter(Transaction tx, TableInfo table, long next, long last) {
    String home = quote(table.name().schema());
    String name = table.name().name();
    long highest =
        tx.query(
                "SELECT MAX(" + quote(table.key().get(0)) + ") FROM " + quote(table.name()),
                row -> row.getLong(1))
            .get(0);
    if (tx.strings(
            "SELECT name FROM "
                + home
                + ".sqlite_master WHERE type = 'table' AND name = ? AND sql LIKE '%AUTOINCREMENT%'",
            name)
        .isEmpty()) {
      return highest + 1 == next && next <= last;
    }
    String counters = home + ".sqlite_sequence";
    long counted =
        tx.query(
                "SELECT MAX(seq) FROM " + counters + " WHERE name = ?", row -> row.getLong(1), name)
            .get(0);
    if (counted < next - 1) {
      tx.execute("DELETE FROM " + counters + " WHERE name = ?", name);
      tx.execute("INSERT INTO " + counters + " VALUES (?, ?)", name, next - 1);
    }
    return Math.max(Math.max(highest, counted) + 1, next) <= last;
  }
}
