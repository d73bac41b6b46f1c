package dev.driftless.core.internal;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.Origin;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Kind;
import java.util.ArrayList;
import java.util.List;

/** A page with its schema, as one stored value. */
public final class StoredRows {
  private static final int DELETION = 1;
  private static final int ORIGIN = 2;

  private StoredRows() {}

  public static byte[] encode(Rows rows) {
    Bytes out = Stored.begin(rows.byteCount() + rows.count() * 5 + 4096);
    write(rows, out);
    return out.toArray();
  }

  public static Rows decode(byte[] value) {
    return read(new Stored(value, "page"), value.length);
  }

  public static void write(Rows rows, Bytes out) {
    write(rows.schema(), out);
    out.putInt(rows.count());
    for (int i = 0; i < rows.count(); i++) {
      Origin origin = rows.origin(i);
      out.putByte((rows.isDeletion(i) ? DELETION : 0) | (origin == null ? 0 : ORIGIN));
      if (origin != null) {
        Stored.putString(out, origin.node()).putLong(origin.version());
      }
      out.putInt(rows.size(i)).put(rows.data(), rows.start(i), rows.size(i));
    }
  }

  public static void write(TableSchema schema, Bytes out) {
    Stored.putString(out, schema.name()).putInt(schema.columns().size());
    for (Column column : schema.columns()) {
      ColumnType type = column.type();
      Stored.putString(out, column.name()).putByte(type.kind().code());
      out.putInt(type.size()).putInt(type.scale()).putByte(type.padded() ? 1 : 0);
      Stored.putString(out, type.database());
      Stored.putString(out, type.declaration()).putByte(column.nullable() ? 1 : 0);
    }
    out.putInt(schema.key().size());
    schema.key().forEach(name -> Stored.putString(out, name));
    out.putByte(schema.keyEnforced() ? 1 : 0);
  }

  public static Rows read(Stored in, int capacity) {
    Rows.Builder page = new Rows.Builder(readSchema(in), capacity);
    for (int left = in.nextInt(); left > 0; left--) {
      int flags = in.nextByte();
      Origin origin = (flags & ORIGIN) == 0 ? null : new Origin(in.nextString(), in.nextLong());
      in.copyTo(page.bytes(), in.nextInt());
      page.endRow((flags & DELETION) != 0, origin);
    }
    return page.build();
  }

  private static TableSchema readSchema(Stored in) {
    String table = in.nextString();
    List<Column> columns = new ArrayList<>();
    for (int left = in.nextInt(); left > 0; left--) {
      String name = in.nextString();
      ColumnType type =
          new ColumnType(
              Kind.of(in.nextByte()),
              in.nextInt(),
              in.nextInt(),
              in.nextByte() != 0,
              in.nextString(),
              in.nextString());
      columns.add(new Column(name, type, in.nextByte() != 0));
    }
    List<String> key = new ArrayList<>();
    for (int left = in.nextInt(); left > 0; left--) {
      key.add(in.nextString());
    }
    return new TableSchema(table, columns, key, in.nextByte() != 0);
  }
}
