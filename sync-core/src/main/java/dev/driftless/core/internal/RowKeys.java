package dev.driftless.core.internal;

import dev.driftless.core.Row;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;

/** Identifies rows by some of their columns, alike whatever width or scale the values have. */
public final class RowKeys {
  private RowKeys() {}

  /** Bytes that are equal exactly when the values at these positions are. */
  public static byte[] of(Row row, int[] positions) {
    Bytes out = new Bytes(32);
    for (int position : positions) {
      Field field = row.field(position);
      if (field.isNull()) {
        out.nullField();
      } else {
        int start = out.beginField(Kind.TEXT, Kind.TEXT);
        Values.appendIdentity(field, out);
        out.endField(start);
      }
    }
    return out.toArray();
  }
}
