package dev.driftless.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.value.Bytes;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a stored value that starts with its format version, field by field. */
public final class Stored {
  /** The format of everything that the engine keeps in a state store. */
  public static final int VERSION = 1;

  private final ByteBuffer in;

  /**
   * Opens a value.
   *
   * @param what such as {@code "checkpoint"}, for a message
   */
  public Stored(byte[] value, String what) {
    in = ByteBuffer.wrap(value);
    requireVersion(what, in.get() & 0xff, VERSION);
  }

  public static void requireVersion(String what, int version, int readable) {
    if (version != readable) {
      throw new IllegalStateException(
          "A stored %s has format version %s, but this release reads %s. Upgrade Driftless"
              .formatted(what, version, readable));
    }
  }

  /** Starts a value. */
  public static Bytes begin(int capacity) {
    return new Bytes(capacity).putByte(VERSION);
  }

  public static Bytes putBytes(Bytes out, byte[] bytes) {
    return out.putInt(bytes.length).put(bytes);
  }

  public static Bytes putString(Bytes out, String text) {
    return putBytes(out, text.getBytes(UTF_8));
  }

  /** Sorted, so that equal sets have equal bytes. */
  public static Bytes putStrings(Bytes out, Set<String> texts) {
    out.putInt(texts.size());
    texts.stream().sorted().forEach(text -> putString(out, text));
    return out;
  }

  public Set<String> nextStrings() {
    return Stream.generate(this::nextString).limit(nextInt()).collect(Collectors.toSet());
  }

  public int nextByte() {
    return in.get();
  }

  public int nextInt() {
    return in.getInt();
  }

  public long nextLong() {
    return in.getLong();
  }

  /** Copies the next {@code length} bytes. */
  public void copyTo(Bytes out, int length) {
    out.put(in.array(), in.position(), length);
    in.position(in.position() + length);
  }

  public byte[] nextBytes() {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }

  public String nextString() {
    return new String(nextBytes(), UTF_8);
  }
}
