package dev.driftless.jdbc.dialect;

import dev.driftless.core.Rows;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The columns whose values a statement binds, in the order in which its text asks for them. */
public final class Binds {
  private final Target target;
  private final Kind[] kinds;
  private final int[] starts;
  private final List<Integer> positions = new ArrayList<>();
  private final Field field = new Field();

  public Binds(Target target) {
    this.target = target;
    this.kinds = target.schema().kinds();
    this.starts = new int[kinds.length];
  }

  /** Adds a column, and returns its placeholder. */
  public String add(ColumnInfo column) {
    positions.add(target.schema().indexOf(column.name()));
    return column.mapping().placeholder();
  }

  /** Adds every column, and returns their placeholders. */
  public String all() {
    StringJoiner placeholders = new StringJoiner(", ");
    target.columns().forEach(column -> placeholders.add(add(column)));
    return placeholders.toString();
  }

  /** Binds one row to the parameters after the first {@code skipped}. */
  public void bind(PreparedStatement statement, int skipped, Rows rows, int row)
      throws SQLException {
    rows.open(row, field);
    for (int i = 0; i < kinds.length; i++) {
      starts[i] = field.end();
      field.advance(kinds[i]);
    }
    for (int i = 0; i < positions.size(); i++) {
      int position = positions.get(i);
      ColumnInfo column = target.columns().get(position);
      try {
        column
            .mapping()
            .bind(
                statement,
                skipped + i + 1,
                field.at(rows.data(), starts[position]).advance(kinds[position]));
      } catch (Misfit e) {
        throw new RowFault(Fault.of(e, column.name()));
      }
    }
  }
}
