package dev.driftless.jdbc.mysql;

import dev.driftless.core.Rows;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.DelimitedText;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.RowFault;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * {@code LOAD DATA LOCAL} from memory. The server turns errors in it into warnings and stores what
 * it can, so any warning counts as a failure of the whole statement.
 */
final class LoadData {
  /** The server or the driver does not allow it. */
  private static final Set<Integer> REFUSED = Set.of(1148, 3948, 3950, 4166);

  private final boolean mariaDbDriver;
  private final Method setStream;
  private volatile boolean allowed;

  LoadData(Connection connection, boolean serverAllows) throws SQLException {
    mariaDbDriver = connection.getMetaData().getDriverName().contains(MySql.MARIADB);
    allowed = serverAllows;
    try (Statement statement = connection.createStatement()) {
      // Both drivers have this method, and a host need bring only one of them.
      setStream =
          Class.forName(
                  mariaDbDriver ? "org.mariadb.jdbc.Statement" : "com.mysql.cj.jdbc.JdbcStatement",
                  false,
                  statement.unwrap(Statement.class).getClass().getClassLoader())
              .getMethod("setLocalInfileInputStream", InputStream.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "The driver "
              + connection.getMetaData().getDriverName()
              + " is not supported. Use MariaDB's or MySQL's own",
          e);
    }
  }

  boolean isMariaDbDriver() {
    return mariaDbDriver;
  }

  /** Inserts the rows, or returns false and does nothing if this way is closed. */
  boolean insert(Transaction tx, Target target, Rows rows) {
    if (!allowed) {
      return false;
    }
    List<String> variables = new ArrayList<>();
    String sql = statement(tx.dialect(), target, variables);
    try {
      return tx.call(() -> load(tx, sql, rows));
    } finally {
      // The last row's values would stay with the connection.
      variables.stream()
          .reduce((a, b) -> a + " = NULL, " + b)
          .ifPresent(all -> tx.execute("SET " + all + " = NULL"));
    }
  }

  private boolean load(Transaction tx, String sql, Rows rows) throws SQLException {
    try (Statement statement = tx.connection().createStatement()) {
      setStream.invoke(statement.unwrap(setStream.getDeclaringClass()), new Text(rows));
      int count = statement.executeUpdate(sql);
      SQLWarning warning = statement.getWarnings();
      if (warning != null) {
        Fault fault = tx.dialect().classify(warning);
        boolean between =
            fault.cause() == Fault.Cause.UNIQUE || fault.cause() == Fault.Cause.FOREIGN_KEY;
        throw new RowFault(
            new Fault(
                between ? fault.cause() : Fault.Cause.VALUE,
                fault.sqlState(),
                fault.text(),
                fault.column(),
                fault.row()));
      } else if (count < rows.count()) {
        throw new RowFault(Fault.of(Fault.Cause.VALUE, "", "the server passed over a row"));
      }
      return true;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The driver does not take a stream for LOAD DATA", e);
    } catch (SQLException e) {
      if (REFUSED.contains(e.getErrorCode())
          || String.valueOf(e.getMessage()).contains("allowLocalInfile")) {
        allowed = false;
        return false;
      }
      throw e;
    }
  }

  /** The stream is taken as bytes. A column that needs them converted gets them by a variable. */
  private static String statement(Dialect dialect, Target target, List<String> variables) {
    StringJoiner fields = new StringJoiner(", ");
    StringJoiner set = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    for (ColumnInfo column : target.columns()) {
      MySqlType type = MySqlType.of(column);
      String conversion =
          switch (type.type().kind()) {
            case BOOLEAN, BITS -> "CAST(CONV(%s, 2, 10) AS UNSIGNED)";
            case TEXT, JSON, UUID, OTHER -> type.isUtf8() ? "" : "CONVERT(%s USING utf8mb4)";
            // As text, the year 0 would be read as 2000.
            case INT16 -> type.base().equals("year") ? "CAST(%s AS UNSIGNED)" : "";
            default -> "";
          };
      if (conversion.isEmpty()) {
        fields.add(dialect.quote(column.name()));
      } else {
        String variable = "@driftless_" + variables.size();
        variables.add(variable);
        fields.add(variable);
        set.add(dialect.quote(column.name()) + " = " + conversion.formatted(variable));
      }
    }
    return "LOAD DATA LOCAL INFILE 'driftless' INTO TABLE "
        + target.sql()
        + " CHARACTER SET binary ("
        + fields
        + ")"
        + set;
  }

  /** Writes the text as the driver reads it, so that the server works meanwhile. */
  private static final class Text extends InputStream {
    private final Rows rows;
    private final Kind[] kinds;
    private final Field field = new Field();
    private final Bytes buffer = new Bytes(70_000);
    private int nextRow;
    private int position;

    Text(Rows rows) {
      this.rows = rows;
      this.kinds = rows.schema().kinds();
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      if (position == buffer.size()) {
        position = 0;
        buffer.truncate(0);
        while (buffer.size() < 65_536 && nextRow < rows.count()) {
          DelimitedText.append(rows.open(nextRow++, field), kinds, Text::append, buffer);
        }
      }
      int count = Math.min(length, buffer.size() - position);
      System.arraycopy(buffer.array(), position, into, offset, count);
      position += count;
      return buffer.size() == 0 ? -1 : count;
    }

    private static void append(Field value, Bytes out) {
      switch (value.kind()) {
        case BOOLEAN -> out.putDigits(value.asLong(), 1);
        case BINARY -> DelimitedText.escape(value, out);
        // The server reads a double and then narrows it.
        case FLOAT32 -> out.putText(Double.toString(value.asDouble()));
        default -> Values.appendText(value, out);
      }
    }
  }
}
