package dev.driftless.core.value;

import java.util.Arrays;

/** A growing buffer of big-endian numbers, ASCII and fields. For one thread. */
public final class Bytes {
  private static final int MAX_SIZE = 1 << 30;

  private byte[] array;
  private int size;

  public Bytes(int capacity) {
    array = new byte[capacity];
  }

  public static int shortAt(byte[] data, int at) {
    return data[at] << 8 | (data[at + 1] & 0xff);
  }

  public static int intAt(byte[] data, int at) {
    return data[at] << 24
        | (data[at + 1] & 0xff) << 16
        | (data[at + 2] & 0xff) << 8
        | (data[at + 3] & 0xff);
  }

  public static long longAt(byte[] data, int at) {
    return (long) intAt(data, at) << 32 | (intAt(data, at + 4) & 0xffffffffL);
  }

  /** The buffer itself, valid up to {@link #size()} and until the next write. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }

  /** Adds {@code count} bytes, which the caller then fills, and returns where they start. */
  public int extend(int count) {
    int at = size;
    if (count > array.length - at) {
      grow(count);
    }
    size = at + count;
    return at;
  }

  private void grow(int count) {
    long needed = (long) size + count;
    if (needed > MAX_SIZE) {
      throw new IllegalArgumentException("A row or page is larger than the limit of 1 GiB");
    }
    // The slack keeps the fields after one huge value from doubling it.
    long roomy = Math.max(needed + Math.min(needed, 4096), size * 2L);
    array = Arrays.copyOf(array, (int) Math.min(MAX_SIZE, roomy));
  }

  public Bytes putByte(int value) {
    int at = extend(1);
    array[at] = (byte) value;
    return this;
  }

  public Bytes putShort(int value) {
    int at = extend(2);
    array[at] = (byte) (value >> 8);
    array[at + 1] = (byte) value;
    return this;
  }

  public Bytes putInt(int value) {
    setInt(extend(4), value);
    return this;
  }

  private void setInt(int at, int value) {
    byte[] to = array;
    to[at] = (byte) (value >> 24);
    to[at + 1] = (byte) (value >> 16);
    to[at + 2] = (byte) (value >> 8);
    to[at + 3] = (byte) value;
  }

  public Bytes putLong(long value) {
    int at = extend(8);
    setInt(at, (int) (value >> 32));
    setInt(at + 4, (int) value);
    return this;
  }

  public Bytes put(byte[] data) {
    return put(data, 0, data.length);
  }

  public Bytes put(byte[] data, int from, int length) {
    int at = extend(length);
    System.arraycopy(data, from, array, at, length);
    return this;
  }

  public Bytes putText(String text) {
    return put(Utf8.encode(text));
  }

  @SuppressWarnings(
      "deprecation") // It keeps each character's low byte, which is all that ASCII has.
  public Bytes putAscii(String text) {
    int at = extend(text.length());
    text.getBytes(0, text.length(), array, at);
    return this;
  }

  /** Writes a separator and a number from 0 to 99 in two digits. */
  public Bytes putPair(char separator, int value) {
    int at = extend(3);
    array[at] = (byte) separator;
    array[at + 1] = (byte) ('0' + value / 10);
    array[at + 2] = (byte) ('0' + value % 10);
    return this;
  }

  /** Writes a number in decimal, with leading zeros up to {@code width} digits. */
  public Bytes putDigits(long value, int width) {
    if (value < 0) {
      putByte('-');
    }
    long rest = value < 0 ? value : -value;
    int digits = 1;
    for (long limit = -10; digits < 19 && rest <= limit; limit *= 10) {
      digits++;
    }
    int start = extend(Math.max(digits, width));
    for (int at = size - 1; at >= start; at--) {
      long next = rest / 10;
      array[at] = (byte) ('0' + (next * 10 - rest));
      rest = next;
    }
    return this;
  }

  public void nullField() {
    putInt(-1);
  }

  /** Writes a whole field of a boolean or integer kind, which must be able to hold the value. */
  public void integerField(Kind kind, long value) {
    switch (kind) {
      case BOOLEAN -> putInt(1).putByte((int) value);
      case INT16 -> putInt(2).putShort((int) value);
      case INT32 -> putInt(4).putInt((int) value);
      default -> putInt(8).putLong(value);
    }
  }

  /** Starts a field that holds a {@code kind} in a column of kind {@code column}. */
  public int beginField(Kind kind, Kind column) {
    int start = size;
    putInt(kind == column ? 0 : -1);
    if (kind != column) {
      putByte(kind.code());
    }
    return start;
  }

  /** Ends the field for which {@link #beginField} returned {@code start}. */
  public void endField(int start) {
    int length = size - start - 4;
    setInt(start, array[start] == 0 ? length : -1 - length);
  }
}
