package dev.driftless.transport.wire;

import dev.driftless.core.value.Bytes;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** The header of a message, and the compression of its content. */
final class Packing {
  static final int HEADER_BYTES = 10;

  private static final int MAGIC = 'D' << 24 | 'R' << 16 | 'F' << 8 | 'W';
  private static final int VERSION = 1;
  private static final int STORED = 0;
  private static final int DEFLATED = 1;
  private static final int LEAST_WORTH_DEFLATING = 256;
  private static final int SAMPLES = 16;
  private static final int SAMPLE_BYTES = 1024;

  /** No deflated byte stands for more. */
  private static final int GREATEST_RATIO = 1032;

  private Packing() {}

  private static Bytes begin(int method, Bytes content, int room) {
    return new Bytes(HEADER_BYTES + room)
        .putInt(MAGIC)
        .putByte(VERSION)
        .putByte(method)
        .putInt(content.size());
  }

  static byte[] store(Bytes content) {
    return begin(STORED, content, content.size()).put(content.array(), 0, content.size()).array();
  }

  /** Stores what does not get smaller. */
  static byte[] deflate(Bytes content) {
    return content.size() < LEAST_WORTH_DEFLATING || looksRandom(content)
        ? store(content)
        : deflateAll(content);
  }

  /** Whether samples do not shrink, as with pictures, which deflate slowest of all. */
  private static boolean looksRandom(Bytes content) {
    if (content.size() < 16 * SAMPLES * SAMPLE_BYTES) {
      return false;
    }
    Bytes samples = new Bytes(SAMPLES * SAMPLE_BYTES);
    for (int i = 0; i < SAMPLES; i++) {
      int middle = (int) ((2L * i + 1) * content.size() / (2 * SAMPLES));
      samples.put(content.array(), middle, SAMPLE_BYTES);
    }
    return deflateAll(samples).length > samples.size();
  }

  private static byte[] deflateAll(Bytes content) {
    Bytes out = begin(DEFLATED, content, content.size() / 2);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      deflater.setInput(content.array(), 0, content.size());
      deflater.finish();
      while (!deflater.finished() && out.size() < content.size()) {
        int room = content.size() / 4;
        int at = out.extend(room);
        out.truncate(at + deflater.deflate(out.array(), at, room));
      }
      return out.size() < content.size() ? out.toArray() : store(content);
    } finally {
      deflater.end();
    }
  }

  static ByteBuffer unpack(byte[] message, int maxBytes) {
    if (message.length < HEADER_BYTES || Bytes.intAt(message, 0) != MAGIC) {
      throw WireException.malformed("it is not in Driftless's wire format");
    }
    if (message[4] != VERSION) {
      throw new WireException(
          "The message has wire format version %s, but this release reads %s. Upgrade Driftless"
              .formatted(message[4] & 0xff, VERSION));
    }
    int size = Bytes.intAt(message, 6);
    if (size > maxBytes) {
      throw tooLarge(size, maxBytes);
    }
    int packed = message.length - HEADER_BYTES;
    if (message[5] == STORED && size == packed) {
      return ByteBuffer.wrap(message, HEADER_BYTES, size);
    }
    if (message[5] != DEFLATED || size < 0 || size > (long) packed * GREATEST_RATIO) {
      throw WireException.malformed("its header does not fit its content");
    }
    return ByteBuffer.wrap(inflate(message, size), 0, size);
  }

  static WireException tooLarge(long size, int maxBytes) {
    return new WireException(
        "The message holds %s bytes, and the limit is %s. Send smaller pages, or raise maxBytes"
            .formatted(size, maxBytes));
  }

  private static byte[] inflate(byte[] message, int size) {
    // The spare byte shows content that is longer than it claims.
    byte[] content = new byte[size + 1];
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(message, HEADER_BYTES, message.length - HEADER_BYTES);
      if (inflater.inflate(content) != size
          || !inflater.finished()
          || inflater.getRemaining() > 0) {
        throw WireException.malformed("its content is not of the size that it claims");
      }
      return content;
    } catch (DataFormatException e) {
      throw WireException.malformed("its content cannot be decompressed");
    } finally {
      inflater.end();
    }
  }
}
