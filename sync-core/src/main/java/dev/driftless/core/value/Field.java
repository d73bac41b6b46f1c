package dev.driftless.core.value;

import java.util.Arrays;

/**
 * A cursor over the fields of a row. For one thread.
 *
 * <p>A row is a 16-bit count of fields, then the fields. A field is a 32-bit length and that many
 * bytes. The length -1 is NULL. A length {@code n} below that marks a value whose kind is not its
 * column's, such as text in a SQLite integer column: {@code -1 - n} bytes follow, the first of
 * which is the kind's code.
 */
public final class Field {
  private byte[] data = {};
  private Kind kind = Kind.OTHER;
  private int offset;
  private int length;
  private int next;

  /** Moves before the first field of the row that starts at {@code rowStart}. */
  public Field open(byte[] rows, int rowStart) {
    return at(rows, rowStart + 2);
  }

  /** Moves before the field that starts at {@code fieldStart}. */
  public Field at(byte[] bytes, int fieldStart) {
    data = bytes;
    next = fieldStart;
    return this;
  }

  /** Moves to the next field, whose column is of kind {@code column}. */
  public Field advance(Kind column) {
    int header = Bytes.intAt(data, next);
    offset = next + 4;
    if (header >= -1) {
      kind = column;
      length = header;
    } else {
      kind = Kind.of(data[offset++]);
      length = -2 - header;
    }
    next = offset + Math.max(length, 0);
    return this;
  }

  public boolean isNull() {
    return length < 0;
  }

  public Kind kind() {
    return kind;
  }

  public byte[] data() {
    return data;
  }

  /** Where the value starts in {@link #data()}. */
  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  /** Where the next field starts in {@link #data()}. */
  public int end() {
    return next;
  }

  /** A boolean or an integer; or the days or microseconds of a date or time. */
  public long asLong() {
    return switch (length) {
      case 1 -> data[offset];
      case 2 -> Bytes.shortAt(data, offset);
      case 4 -> Bytes.intAt(data, offset);
      default -> Bytes.longAt(data, offset);
    };
  }

  /** A floating-point number. */
  public double asDouble() {
    return length == 4
        ? Float.intBitsToFloat(Bytes.intAt(data, offset))
        : Double.longBitsToDouble(Bytes.longAt(data, offset));
  }

  public byte[] asBytes() {
    return Arrays.copyOfRange(data, offset, offset + length);
  }

  /** Writes this field as one of a column of kind {@code column}. */
  public void copyTo(Bytes out, Kind column) {
    if (isNull()) {
      out.nullField();
    } else {
      int start = out.beginField(kind, column);
      out.put(data, offset, length).endField(start);
    }
  }
}
