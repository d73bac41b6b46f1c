package dev.driftless.jdbc.dialect;

import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import java.util.function.BiConsumer;

/** Rows as the tab-separated text with backslash escapes that bulk loaders read. */
public final class DelimitedText {
  private static final byte[] ESCAPES = new byte[256];

  static {
    ESCAPES['\\'] = '\\';
    ESCAPES['\t'] = 't';
    ESCAPES['\n'] = 'n';
    ESCAPES['\r'] = 'r';
  }

  private DelimitedText() {}

  /**
   * Appends one row.
   *
   * @param others writes a value that is not NULL or text, escaped if need be
   */
  public static void append(Field row, Kind[] kinds, BiConsumer<Field, Bytes> others, Bytes out) {
    for (int i = 0; i < kinds.length; i++) {
      row.advance(kinds[i]);
      if (row.isNull()) {
        out.putByte('\\').putByte('N');
      } else if (row.kind().isText()) {
        escape(row, out);
      } else {
        others.accept(row, out);
      }
      out.putByte(i + 1 < kinds.length ? '\t' : '\n');
    }
  }

  /** Appends a value's bytes. */
  public static void escape(Field value, Bytes out) {
    byte[] data = value.data();
    int end = value.end();
    int from = value.offset();
    for (int i = from; i < end; i++) {
      byte escape = ESCAPES[data[i] & 0xff];
      if (escape != 0) {
        out.put(data, from, i - from).putByte('\\').putByte(escape);
        from = i + 1;
      }
    }
    out.put(data, from, end - from);
  }
}
