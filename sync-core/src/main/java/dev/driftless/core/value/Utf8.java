package dev.driftless.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** UTF-8 that never replaces what it cannot read or write, as the JDK's {@code String} does. */
public final class Utf8 {
  private Utf8() {}

  /** Half a surrogate pair becomes bytes that are not UTF-8, so that its row is rejected. */
  public static byte[] encode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return encodeSurrogates(text);
      }
    }
    return text.getBytes(UTF_8);
  }

  /** The rest of the text is kept, so that two such keys stay two keys. */
  private static byte[] encodeSurrogates(String text) {
    if (UTF_8.newEncoder().canEncode(text)) {
      return text.getBytes(UTF_8);
    }
    Bytes out = new Bytes(text.length());
    text.codePoints()
        .forEach(
            point -> {
              if (Character.getType(point) == Character.SURROGATE) {
                out.putByte(0xff).putText(Integer.toHexString(point));
              } else {
                out.put(Character.toString(point).getBytes(UTF_8));
              }
            });
    return out.toArray();
  }

  /**
   * Reads text.
   *
   * @throws Misfit if the bytes are not UTF-8
   */
  public static String decode(byte[] data, int offset, int length) {
    String text = new String(data, offset, length, UTF_8);
    if (text.indexOf(0xfffd) >= 0) {
      try {
        UTF_8.newDecoder().decode(ByteBuffer.wrap(data, offset, length));
      } catch (CharacterCodingException e) {
        throw new Misfit(Misfit.BAD_CHARACTER, "the text is not valid Unicode");
      }
    }
    return text;
  }

  public static int codePoints(byte[] data, int offset, int length) {
    int count = 0;
    for (int i = offset; i < offset + length; i++) {
      if ((data[i] & 0xc0) != 0x80) {
        count++;
      }
    }
    return count;
  }
}
