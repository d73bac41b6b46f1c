package dev.driftless.jdbc.internal.write;

import dev.driftless.core.ColumnType;
import dev.driftless.core.Rows;
import dev.driftless.core.internal.Names;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.RowWriter;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Target;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** The column that marks a row as deleted. */
final class SoftDelete {
  private final ColumnInfo column;
  private final boolean timestamp;

  SoftDelete(TableInfo table, String name, List<String> written) {
    column = table.column(Names.require(table.columnNames(), name, "column of " + table.name()));
    Kind kind = column.column().kind();
    timestamp = kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    if (written.contains(column.name())
        || !(timestamp || kind == Kind.BOOLEAN || kind.isNumber())) {
      throw new IllegalArgumentException(
          "The soft-delete column %s of %s must be a boolean, number or timestamp that the source does not fill"
              .formatted(name, table.name()));
    }
  }

  Target addTo(Target target) {
    return target.with(column, ColumnType.of(timestamp ? Kind.TIMESTAMP : Kind.BOOLEAN));
  }

  /** The field of a row that is not deleted. */
  byte[] present() {
    return Assignments.field(column, timestamp ? null : false);
  }

  long mark(RowWriter writer, Target keys, Rows rows) {
    byte[] mark =
        Assignments.field(column, timestamp ? LocalDateTime.now(ZoneOffset.UTC) : (Object) true);
    Target marked = addTo(keys);
    return writer.update(marked, Assignments.append(rows, marked, row -> mark));
  }

  /** The condition that row {@code t} is not marked. */
  Sql addUnmarked(Sql query, Dialect dialect) {
    String name = "t." + dialect.quote(column.name());
    query.add("(" + name + " IS NULL");
    if (!timestamp) {
      Kind kind = column.mapping().storage(ColumnType.of(Kind.BOOLEAN)).kind();
      query
          .add(" OR " + name + " = ")
          .add(column.mapping(), new Field().at(present(), 0).advance(kind));
    }
    return query.add(")");
  }
}
