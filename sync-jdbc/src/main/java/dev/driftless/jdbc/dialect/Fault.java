package dev.driftless.jdbc.dialect;

import dev.driftless.core.value.Misfit;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A database's error, told apart.
 *
 * @param text its main message, without the statement or the row
 * @param column the column that the error names, or empty
 * @param row where in a bulk statement it probably arose, from 0, or -1
 */
public record Fault(Cause cause, String sqlState, String text, String column, int row) {

  /** What an error is about. */
  public enum Cause {
    /** A row's own values. */
    VALUE,
    /** A row's clash with another. */
    UNIQUE,
    /** A row's parent or children. */
    FOREIGN_KEY,
    /** Something that may be gone at the next try. */
    PASSING,
    /** Anything else. */
    OTHER
  }

  public static Fault of(Cause cause, @Nullable String sqlState, @Nullable String text) {
    return new Fault(cause, sqlState == null ? "" : sqlState, text == null ? "" : text, "", -1);
  }

  public static Fault of(Misfit misfit, String column) {
    return new Fault(Cause.VALUE, misfit.sqlState(), misfit.reason(), column, -1);
  }

  /** The cause by the standard classes of SQLState. */
  public static Cause standardCause(SQLException e) {
    String state = Objects.requireNonNullElse(e.getSQLState(), "");
    if (state.equals("23505")) {
      return Cause.UNIQUE;
    } else if (state.equals("23503") || state.equals("23001")) {
      return Cause.FOREIGN_KEY;
    } else if (state.startsWith("22") || state.startsWith("23") || state.startsWith("44")) {
      return Cause.VALUE;
    }
    // A pool's time-out carries the state of its last failure, which may be a wrong password.
    boolean passing =
        state.startsWith("08")
            || state.equals("40001")
            || ((e instanceof SQLTransientException || e instanceof SQLRecoverableException)
                && !state.startsWith("28"));
    return passing ? Cause.PASSING : Cause.OTHER;
  }

  public String message() {
    return sqlState.isEmpty() ? text : text + " (SQLState " + sqlState + ")";
  }
}
