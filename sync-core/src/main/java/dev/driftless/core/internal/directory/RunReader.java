package dev.driftless.core.internal.directory;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** An open run, for one thread. Every chunk is checked against its checksum as it is read. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
final class RunReader implements AutoCloseable {
  /** Enough for the path from the root to a leaf, so that nearby keys cost no further reads. */
  private static final int CACHED_BLOCKS = 8;

  private final Run run;
  private final Path path;
  private final RandomAccessFile file;
  private final Map<Long, byte[]> blocks = new LinkedHashMap<>(16, 0.75f, true);

  RunReader(Path folder, Run run) {
    this.run = run;
    path = Run.file(folder, run.id());
    try {
      file = new RandomAccessFile(path.toFile(), "r");
    } catch (IOException e) {
      throw Files.notExists(path)
          ? Format.damaged(path, "it is missing")
          : Disk.failure("open", path, e);
    }
    try {
      checkHeader();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void checkHeader() {
    long length;
    try {
      length = file.length();
    } catch (IOException e) {
      throw Disk.failure("read", path, e);
    }
    ByteBuffer header = ByteBuffer.wrap(read(0, (int) Math.min(length, Run.HEADER_BYTES)));
    Format.checkHeader(path, header, Run.MAGIC);
    if (length != run.fileBytes()) {
      throw Format.damaged(path, "it has " + length + " bytes instead of " + run.fileBytes());
    }
    if (!new UUID(header.getLong(), header.getLong()).equals(run.id())) {
      throw Format.damaged(path, "its header has another id than its name");
    }
  }

  /** The entries at and after a key. */
  Cursor from(byte[] first) {
    Deque<ByteBuffer> descent = new ArrayDeque<>();
    descent.push(block(run.fileBytes() - Format.CHECKSUM_BYTES - run.rootBytes(), run.rootBytes()));
    return () -> next(descent, first);
  }

  private Map.@Nullable Entry<byte[], Value> next(Deque<ByteBuffer> descent, byte[] first) {
    while (!descent.isEmpty()) {
      ByteBuffer block = descent.element();
      if (!block.hasRemaining()) {
        descent.pop();
        continue;
      }
      byte[] bytes = block.array();
      int keyLength = block.getShort();
      int keyStart = block.position();
      int keyEnd = keyStart + keyLength;
      byte kind = block.position(keyEnd).get();
      int body = block.position();
      block.position(body + bodyLength(kind, block, body));
      // A child is filed under its last key, so this passes over whole subtrees too.
      if (Arrays.compareUnsigned(bytes, keyStart, keyEnd, first, 0, first.length) < 0) {
        continue;
      }
      if (kind == Run.CHILD_BLOCK) {
        descent.push(block(block.getLong(body), block.getInt(body + Long.BYTES)));
        continue;
      }
      return Map.entry(Arrays.copyOfRange(bytes, keyStart, keyEnd), value(kind, block, body));
    }
    return null;
  }

  private int bodyLength(byte kind, ByteBuffer block, int body) {
    return switch (kind) {
      case Run.REMOVED -> 0;
      case Run.SMALL_VALUE -> Short.BYTES + block.getShort(body);
      case Run.LARGE_VALUE, Run.CHILD_BLOCK -> Long.BYTES + Integer.BYTES;
      default -> throw Format.damaged(path, "it has an entry of the unknown kind " + kind);
    };
  }

  private Value value(byte kind, ByteBuffer block, int body) {
    return switch (kind) {
      case Run.SMALL_VALUE ->
          new Value.InMemory(
              Arrays.copyOfRange(block.array(), body + Short.BYTES, block.position()));
      case Run.LARGE_VALUE ->
          new Value.OnDisk(this, block.getLong(body), block.getInt(body + Long.BYTES));
      default -> Value.Removed.KEY;
    };
  }

  private ByteBuffer block(long offset, int length) {
    byte[] bytes = blocks.computeIfAbsent(offset, unused -> chunk(offset, length));
    if (blocks.size() > CACHED_BLOCKS) {
      blocks.remove(blocks.keySet().iterator().next());
    }
    return ByteBuffer.wrap(bytes);
  }

  byte[] chunk(long offset, int length) {
    byte[] bytes = read(offset, length);
    verify(offset, length, Format.checksum(bytes, length));
    return bytes;
  }

  /** Copies a chunk and its checksum in pieces. An {@code IOException} is the destination's. */
  void copyChunk(long offset, int length, DataOutputStream destination) throws IOException {
    CRC32C checksum = new CRC32C();
    for (int done = 0; done < length; ) {
      byte[] piece = read(offset + done, Math.min(length - done, 64 << 10));
      checksum.update(piece);
      destination.write(piece);
      done += piece.length;
    }
    verify(offset, length, (int) checksum.getValue());
    destination.writeInt((int) checksum.getValue());
  }

  private void verify(long offset, int length, int checksum) {
    if (ByteBuffer.wrap(read(offset + length, Format.CHECKSUM_BYTES)).getInt() != checksum) {
      throw Format.damaged(path, "the chunk at byte " + offset + " fails its checksum");
    }
  }

  private byte[] read(long offset, int length) {
    byte[] bytes = new byte[length];
    try {
      file.seek(offset);
      file.readFully(bytes);
    } catch (IOException e) {
      throw Disk.failure("read", path, e);
    }
    return bytes;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw Disk.failure("close", path, e);
    }
  }
}
