package dev.driftless.jdbc.internal.write;

import dev.driftless.core.ColumnType;
import dev.driftless.core.Rows;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Storage;
import dev.driftless.jdbc.dialect.Target;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Values that the writer itself puts into a column. */
final class Assignments {
  private Assignments() {}

  /**
   * A value as the field that the column stores, rounded if need be.
   *
   * @throws Misfit if the column cannot hold it
   */
  static byte[] field(ColumnInfo column, @Nullable Object value) {
    Bytes out = new Bytes(32);
    if (value == null) {
      out.nullField();
      return out.toArray();
    }
    Field field = Values.field(value, Values.kindOf(value));
    Storage storage = column.mapping().storage(ColumnType.of(field.kind()));
    if (storage.takes(field)) {
      field.copyTo(out, storage.kind());
    } else {
      storage.convert(field, true, out);
    }
    return out.toArray();
  }

  /** Each row with one more field, as a row of a target that has one more column. */
  static Rows append(Rows rows, Target wider, IntFunction<byte[]> field) {
    Rows.Builder page = new Rows.Builder(wider.schema(), rows.byteCount() * 2);
    for (int i = 0; i < rows.count(); i++) {
      page.beginRow().put(rows.data(), rows.start(i) + 2, rows.size(i) - 2).put(field.apply(i));
      page.endRow(false, null);
    }
    return page.build();
  }
}
