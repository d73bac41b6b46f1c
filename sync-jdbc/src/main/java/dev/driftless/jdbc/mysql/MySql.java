package dev.driftless.jdbc.mysql;

import dev.driftless.core.Pager;
import dev.driftless.core.Row;
import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.ChecksOff;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.CycleWriter;
import dev.driftless.jdbc.dialect.Ddl;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.Mapping;
import dev.driftless.jdbc.dialect.ResultSets;
import dev.driftless.jdbc.dialect.RowWriter;
import dev.driftless.jdbc.dialect.Sessions;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL 8 and MariaDB 10.5 and later, through either's driver. */
public final class MySql implements Dialect {
  static final String MYSQL = "MySQL";
  static final String MARIADB = "MariaDB";

  private static final Set<Integer> UNIQUE = Set.of(1022, 1062, 1169, 1586, 1859);
  private static final Set<Integer> FOREIGN_KEY = Set.of(1216, 1217, 1451, 1452);

  /** Errors about a value whose SQLState does not say so. 1644 is a trigger's SIGNAL. */
  private static final Set<Integer> VALUE =
      Set.of(
          1118, 1265, 1267, 1300, 1301, 1364, 1366, 1369, 1416, 1526, 1644, 1977, 3157, 3643, 3819,
          3854, 3988, 4025);

  private static final Set<Integer> PASSING =
      Set.of(1020, 1040, 1053, 1205, 1213, 1412, 1927, 4031);
  private static final int PACKET_TOO_LARGE = 1153;
  private static final Pattern CONNECTION_ID = Pattern.compile("^\\(conn=\\d+\\) ");
  private static final Pattern COLUMN =
      Pattern.compile("(?:[Cc]olumn|Field) (?:'([^']+)'|(?:`[^`]*`\\.)*`([^`]+)`)");
  private static final Pattern ROW = Pattern.compile("at row (\\d{1,9})$");

  /** Connector/J looks for JDBC's escapes, and for those of a string, also between backticks. */
  private static final Pattern MISREAD = Pattern.compile("\\{|\\\\(`|\\z)");

  private final String name;
  private final boolean misreadsNames;
  private final MySqlSessions sessions;
  private final Catalog catalog;
  private final Ddl ddl;
  private final LoadData loadData;
  private final Optional<BinaryProtocol> binary;
  private final long maxPacket;

  /** Asks the server and the driver what they allow. */
  public MySql(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT version(), @@max_allowed_packet, @@local_infile, @@character_set_client")) {
      row.next();
      name = row.getString(1).contains(MARIADB) ? MARIADB : MYSQL;
      maxPacket = row.getLong(2);
      loadData = new LoadData(connection, row.getBoolean(3));
      if (!row.getString(4).equals("utf8mb4")) {
        throw new IllegalArgumentException(
            "The connection to %s uses the character set %s, which cannot carry all text. Remove characterEncoding from the URL"
                .formatted(name, row.getString(4)));
      }
    }
    misreadsNames = connection.getMetaData().getDriverName().startsWith("MySQL Connector");
    catalog = new MySqlCatalog(name);
    ddl = new MySqlDdl(name, this::checkName);
    binary = BinaryProtocol.of(connection);
    sessions = new MySqlSessions(name.equals(MARIADB));
  }

  @Override
  public String name() {
    return name;
  }

  private void checkName(String identifier) {
    if (misreadsNames && MISREAD.matcher(identifier).find()) {
      throw new IllegalArgumentException(
          "MySQL's driver would misread the brace or backslash in the name %s. Rename it, or use MariaDB's driver"
              .formatted(identifier));
    }
  }

  @Override
  public String quote(String identifier) {
    checkName(identifier);
    return '`' + identifier.replace("`", "``") + '`';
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
    int code = e.getErrorCode();
    Fault.Cause cause = Fault.standardCause(e);
    if (UNIQUE.contains(code)) {
      cause = Fault.Cause.UNIQUE;
    } else if (FOREIGN_KEY.contains(code)) {
      cause = Fault.Cause.FOREIGN_KEY;
    } else if (VALUE.contains(code)) {
      cause = Fault.Cause.VALUE;
    } else if (PASSING.contains(code)) {
      cause = Fault.Cause.PASSING;
    } else if (code == PACKET_TOO_LARGE) {
      cause = Fault.Cause.OTHER;
    }
    // With dumpQueriesOnException, the statement and its values follow.
    String text =
        CONNECTION_ID
            .matcher(String.valueOf(e.getMessage()))
            .replaceFirst("")
            .split("\n+Query ", 2)[0];
    Matcher column = COLUMN.matcher(text);
    Matcher row = ROW.matcher(text);
    return new Fault(
        cause,
        Objects.requireNonNullElse(e.getSQLState(), ""),
        text,
        column.find() ? Objects.requireNonNullElse(column.group(1), column.group(2)) : "",
        row.find() ? Integer.parseInt(row.group(1)) - 1 : -1);
  }

  /** These servers use no index for a comparison of two rows, so it is spelled out. */
  @Override
  public void compare(Sql query, List<ColumnInfo> columns, String operator, Row bound) {
    for (int i = 0; i < columns.size(); i++) {
      String column = "t." + quote(columns.get(i).name());
      Mapping mapping = columns.get(i).mapping();
      boolean last = i == columns.size() - 1;
      query
          .add("(" + column + " " + (last ? operator : operator.substring(0, 1)) + " ")
          .add(mapping, bound.field(i));
      if (!last) {
        query.add(" OR " + column + " = ").add(mapping, bound.field(i)).add(" AND ");
      }
    }
    query.add(")".repeat(columns.size()));
  }

  @Override
  public void read(Transaction tx, Sql query, List<ColumnInfo> columns, Pager pages) {
    // MySQL's driver streams only with this fetch size, which MariaDB's refuses.
    int fetchSize = loadData.isMariaDbDriver() ? ResultSets.fetchSize(columns) : Integer.MIN_VALUE;
    boolean floats =
        columns.stream()
            .anyMatch(column -> MySqlReader.of(column.column().kind()) == MySqlReader.FLOAT);
    ResultSets.read(
        tx,
        () ->
            floats && binary.isPresent()
                ? query.bind(binary.get().prepare(tx.connection(), query.text()))
                : query.prepare(tx.connection()),
        columns,
        pages,
        fetchSize);
  }

  @Override
  public RowWriter writer(Transaction tx) {
    return new MySqlWriter(tx, loadData, binary, maxPacket);
  }

  @Override
  public Optional<CycleWriter> cycleWriter(Transaction tx) {
    return Optional.of(
        new ChecksOff(tx, "SET foreign_key_checks = 0", "SET foreign_key_checks = 1"));
  }

  /**
   * AUTO_INCREMENT follows the highest value in the table, whatever it is told. A MariaDB sequence
   * in the column's default does not.
   */
  @Override
  public boolean confineSequence(
      Transaction tx, TableInfo table, ColumnInfo column, long first, long next, long last) {
    MariaDbSequence.of(tx, table).stream()
        .filter(sequence -> sequence.column().equals(column.name()))
        .forEach(sequence -> sequence.confine(tx, first, next, last));
    return counter(tx, table).isEmpty();
  }

  @Override
  public void advanceSequences(Transaction tx, TableInfo table) {
    MariaDbSequence.of(tx, table).forEach(sequence -> sequence.advance(tx, table));
  }

  @Override
  public boolean startCounter(Transaction tx, TableInfo table, long next, long last) {
    long counter = counter(tx, table).orElse(next);
    if (counter < next) {
      tx.execute("ALTER TABLE " + quote(table.name()) + " AUTO_INCREMENT = " + next);
    }
    return Math.max(counter, next) <= last;
  }

  private static Optional<Long> counter(Transaction tx, TableInfo table) {
    return tx
        .query(
            "SELECT auto_increment FROM information_schema.tables WHERE table_schema = ? AND table_name = ? AND auto_increment IS NOT NULL",
            row -> row.getLong(1),
            table.name().schema(),
            table.name().name())
        .stream()
        .findAny();
  }
}
