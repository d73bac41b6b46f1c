package dev.driftless.core.internal;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.value.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Blocks of bytes in a file that only this user can read, and that goes when it is closed. It is
 * created with its first block. For one thread at a time.
 */
public final class TemporaryFile implements AutoCloseable {
  /** The JDK keeps a native buffer as large as each thread's largest transfer. */
  private static final int AT_ONCE = 256 << 10;

  private static final int MOST_IN_MEMORY = 256 << 10;

  private @Nullable FileChannel file;
  private long size;
  private long inMemory;

  /** Keeps a block until it is closed. The first few need no file. */
  public Supplier<byte[]> keep(byte[] block) {
    inMemory += block.length;
    if (inMemory <= MOST_IN_MEMORY) {
      return () -> block;
    }
    long position = append(block, 0, block.length);
    return () -> read(position);
  }

  /** Returns the position by which to read the block. */
  public long append(byte[] data, int from, int length) {
    long position = size;
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("driftless", ".rows"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      for (ByteBuffer header = ByteBuffer.allocate(4).putInt(0, length); header.hasRemaining(); ) {
        size += file.write(header, size);
      }
      for (int done = 0; done < length; ) {
        int written =
            file.write(ByteBuffer.wrap(data, from + done, Math.min(AT_ONCE, length - done)), size);
        done += written;
        size += written;
      }
      return position;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot keep rows in a temporary file", e);
    }
  }

  public byte[] read(long position) {
    return read(position + 4, Bytes.intAt(read(position, 4), 0));
  }

  private byte[] read(long position, int length) {
    byte[] block = new byte[length];
    try {
      for (int done = 0; done < length; ) {
        int count =
            requireNonNull(file)
                .read(
                    ByteBuffer.wrap(block, done, Math.min(AT_ONCE, length - done)),
                    position + done);
        if (count < 0) {
          throw new java.io.EOFException();
        }
        done += count;
      }
      return block;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read rows back from a temporary file", e);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot remove a temporary file", e);
    }
  }
}
