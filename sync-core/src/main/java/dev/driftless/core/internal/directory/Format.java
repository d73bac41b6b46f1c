package dev.driftless.core.internal.directory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** What all state files share: how they start, their checksum, and the words that refuse one. */
final class Format {
  static final int VERSION = 1;
  static final int CHECKSUM_BYTES = Integer.BYTES;

  private Format() {}

  static void checkHeader(Path file, ByteBuffer header, int magic) {
    if (header.remaining() < 2 * Integer.BYTES || header.getInt() != magic) {
      throw damaged(file, "it does not start with the magic number");
    }
    int version = header.getInt();
    if (version > VERSION) {
      throw refused(
          file,
          "has format version "
              + version
              + ", but this release reads only version "
              + VERSION
              + ". Upgrade Driftless.");
    }
    if (version != VERSION) {
      throw damaged(file, "its format version is " + version);
    }
  }

  static int checksum(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }

  static UncheckedIOException damaged(Path file, String evidence) {
    return refused(
        file,
        "is damaged: "
            + evidence
            + ". Restore its folder from a backup, or delete the folder to start the pipeline"
            + " afresh.");
  }

  private static UncheckedIOException refused(Path file, String reason) {
    String message = "The state file " + file + " " + reason;
    return new UncheckedIOException(message, new IOException(message));
  }
}
