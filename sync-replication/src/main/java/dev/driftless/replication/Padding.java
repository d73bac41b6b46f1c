package dev.driftless.replication;

import dev.driftless.core.Column;
import dev.driftless.core.Rows;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import java.util.List;

/**
 * Some databases give the padding of {@code char(n)} and some do not. Rows travel without it, or a
 * node that holds such a key as plain text would get one row under two keys.
 */
final class Padding {
  private Padding() {}

  static Rows removed(Rows rows) {
    List<Column> columns = rows.schema().columns();
    if (columns.stream().noneMatch(column -> column.type().padded())) {
      return rows;
    }
    Rows.Builder page = new Rows.Builder(rows.schema(), rows.byteCount());
    Field field = new Field();
    for (int i = 0; i < rows.count(); i++) {
      rows.open(i, field);
      Bytes out = page.beginRow();
      for (Column column : columns) {
        copy(field.advance(column.kind()), column, out);
      }
      page.endRow(rows.isDeletion(i), rows.origin(i));
    }
    return page.build();
  }

  private static void copy(Field field, Column column, Bytes out) {
    if (field.isNull() || field.kind() != Kind.TEXT || !column.type().padded()) {
      field.copyTo(out, column.kind());
      return;
    }
    int length = field.length();
    while (length > 0 && field.data()[field.offset() + length - 1] == ' ') {
      length--;
    }
    int start = out.beginField(Kind.TEXT, column.kind());
    out.put(field.data(), field.offset(), length).endField(start);
  }
}
