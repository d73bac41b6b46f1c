package dev.driftless.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.value.Field;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A statement and its values, which stay apart from its text. For one thread. */
public final class Sql {

  /** A value for a column with that mapping. */
  public record Value(Mapping mapping, Field field) {}

  private final List<String> texts = new ArrayList<>();
  private final List<Value> values = new ArrayList<>();
  private final StringBuilder tail;

  public Sql(String text) {
    tail = new StringBuilder(text);
  }

  /** Starts a query for these columns of a table expression whose alias is {@code t}. */
  public static Sql select(Dialect dialect, List<ColumnInfo> columns, String from) {
    return new Sql(
        columns.stream()
            .map(column -> column.mapping().select("t." + dialect.quote(column.name())))
            .collect(joining(", ", "SELECT ", " FROM " + from)));
  }

  public Sql add(String text) {
    tail.append(text);
    return this;
  }

  public Sql add(Mapping mapping, Field value) {
    texts.add(tail.toString());
    tail.setLength(0);
    values.add(new Value(mapping, value));
    return this;
  }

  /**
   * The statement that {@code around} makes of this text, which it uses once, with these values.
   */
  public Sql within(UnaryOperator<String> around) {
    String whole = around.apply("\0");
    int at = whole.indexOf('\0');
    Sql outer = new Sql(whole.substring(0, at));
    for (int i = 0; i < values.size(); i++) {
      outer.add(texts.get(i)).add(values.get(i).mapping(), values.get(i).field());
    }
    return outer.add(tail.toString()).add(whole.substring(at + 1));
  }

  /** The statement with each value as {@code write} gives it. */
  public String render(Function<Value, String> write) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      text.append(texts.get(i)).append(write.apply(values.get(i)));
    }
    return text.append(tail).toString();
  }

  /** The statement with its values bound. The caller closes it. */
  public PreparedStatement prepare(Connection connection) throws SQLException {
    return bind(connection.prepareStatement(text()));
  }

  /** The statement with a placeholder for each value. */
  public String text() {
    return render(value -> value.mapping().placeholder());
  }

  /** Binds the values to a statement of this {@link #text()}, and returns it. */
  public PreparedStatement bind(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      values.get(i).mapping().bind(statement, i + 1, values.get(i).field());
    }
    return statement;
  }
}
