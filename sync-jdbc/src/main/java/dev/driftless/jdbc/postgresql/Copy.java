package dev.driftless.jdbc.postgresql;

import dev.driftless.core.Pager;
import dev.driftless.core.Rows;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.DelimitedText;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;
import org.slf4j.LoggerFactory;

/**
 * {@code COPY} in both directions. A binary tuple is a row as it is, so neither decodes a value.
 */
final class Copy {
  private static final byte[] HEADER = {
    'P', 'G', 'C', 'O', 'P', 'Y', '\n', -1, '\r', '\n', 0, 0, 0, 0, 0, 0, 0, 0, 0
  };
  private static final byte[] TRAILER = {-1, -1};

  /** Small enough for the server to work on one message while the next is on its way. */
  private static final int MESSAGE_BYTES = 64 << 10;

  private Copy() {}

  /**
   * Closes a connection that has failed in the middle of a COPY. Before 42.7.11 the driver would
   * wait for ever in the rollback, and since then it leaves the rest of the COPY on the connection.
   */
  private static void run(Transaction tx, Transaction.Action copy) {
    tx.run(
        () -> {
          try {
            copy.run();
          } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("08")) {
              tx.connection().abort(Runnable::run);
            }
            throw e;
          }
        });
  }

  static void out(Transaction tx, Sql query, Pager pages) {
    // COPY takes no parameters.
    String sql = query.render(value -> ((PgType) value.mapping()).cast(literal(value.field())));
    run(
        tx,
        () -> {
          PGConnection connection = tx.connection().unwrap(PGConnection.class);
          CopyOut copy =
              connection.getCopyAPI().copyOut("COPY (" + sql + "\n) TO STDOUT (FORMAT binary)");
          try {
            // Each message is one row. The first also has the header, and the last is the trailer.
            int skip = HEADER.length;
            for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
              if (row[skip] != TRAILER[0]) {
                pages.page().bytes().put(row, skip, row.length - skip);
                pages.page().endRow(false, null);
                pages.rowAdded();
              }
              skip = 0;
            }
          } catch (RuntimeException | Error e) {
            abandon(connection, copy, e);
            throw e;
          }
        });
  }

  /** The driver's own cancelCopy would leave the rest of the rows on the connection. */
  private static void abandon(PGConnection connection, CopyOut copy, Throwable why) {
    try {
      connection.cancelQuery();
      while (copy.isActive()) {
        copy.readFromCopy();
      }
    } catch (SQLException cancelled) {
      LoggerFactory.getLogger(Copy.class)
          .debug("Cancelled a read after {}", why.getClass().getName());
    }
  }

  /** An escape string means the same under every setting of the server. */
  private static String literal(Field value) {
    return value.isNull()
        ? "NULL"
        : "E'" + Values.text(value).replace("\\", "\\\\").replace("'", "''") + "'";
  }

  static void in(Transaction tx, Target target, Rows rows) {
    boolean binary = target.columns().stream().allMatch(column -> PgType.of(column).isBinary());
    String sql =
        "COPY "
            + target.name()
            + " ("
            + tx.dialect().quote("", target.schema().columnNames())
            + ") FROM STDIN"
            + (binary ? " (FORMAT binary)" : "");
    run(
        tx,
        () -> {
          CopyIn copy = tx.connection().unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
          try {
            if (binary) {
              copy.writeToCopy(HEADER, 0, HEADER.length);
              send(copy, rows.data(), rows.byteCount());
              copy.writeToCopy(TRAILER, 0, TRAILER.length);
            } else {
              sendText(copy, rows);
            }
          } catch (RuntimeException | Error e) {
            copy.cancelCopy();
            throw e;
          }
          copy.endCopy();
        });
  }

  private static void sendText(CopyIn copy, Rows rows) throws SQLException {
    Kind[] kinds = rows.schema().kinds();
    Field field = new Field();
    Bytes text = new Bytes(MESSAGE_BYTES + 4096);
    for (int row = 0; row < rows.count(); row++) {
      DelimitedText.append(rows.open(row, field), kinds, Copy::appendText, text);
      if (text.size() >= MESSAGE_BYTES || row + 1 == rows.count()) {
        send(copy, text.array(), text.size());
        text.truncate(0);
      }
    }
  }

  private static void appendText(Field value, Bytes out) {
    Values.appendText(value, value.kind() == Kind.BINARY ? out.putByte('\\') : out);
  }

  private static void send(CopyIn copy, byte[] data, int length) throws SQLException {
    for (int from = 0; from < length; from += MESSAGE_BYTES) {
      copy.writeToCopy(data, from, Math.min(MESSAGE_BYTES, length - from));
    }
  }
}
