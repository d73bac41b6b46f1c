package dev.driftless.core.internal.directory;

import dev.driftless.core.StateView;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Writes a run in one pass, holding one unfinished block for each level of its tree. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here has an array of its own.
final class RunWriter implements AutoCloseable {
  private static final int SMALL_VALUE_BYTES = 2048;
  private static final int MAX_ENTRY_BYTES = StateView.MAX_KEY_BYTES + SMALL_VALUE_BYTES + 16;

  private final UUID id;
  private final int blockBytes;
  private final FileOutputStream file;
  private final DataOutputStream out;
  private final List<Block> levels = new ArrayList<>();
  private long position = Run.HEADER_BYTES;

  private final class Block {
    // Room for two entries at least, or the tree would never narrow towards a root.
    final ByteBuffer bytes = ByteBuffer.allocate(blockBytes + 2 * MAX_ENTRY_BYTES);
    byte[] lastKey = {};
    int entries;
  }

  RunWriter(Path folder, UUID id, int blockBytes) throws IOException {
    this.id = id;
    this.blockBytes = blockBytes;
    file = new FileOutputStream(Run.file(folder, id).toFile());
    out = new DataOutputStream(new BufferedOutputStream(file, 64 << 10));
    out.writeInt(Run.MAGIC);
    out.writeInt(Format.VERSION);
    out.writeLong(id.getMostSignificantBits());
    out.writeLong(id.getLeastSignificantBits());
  }

  /** Keys must ascend. */
  void add(byte[] key, Value value) throws IOException {
    if (value instanceof Value.OnDisk large) {
      ByteBuffer entry = startEntry(0, key, Run.LARGE_VALUE);
      entry.putLong(position).putInt(large.length());
      large.reader().copyChunk(large.offset(), large.length(), out);
      position += (long) large.length() + Format.CHECKSUM_BYTES;
    } else if (!(value instanceof Value.InMemory held)) {
      startEntry(0, key, Run.REMOVED);
    } else if (held.length() <= SMALL_VALUE_BYTES) {
      startEntry(0, key, Run.SMALL_VALUE).putShort((short) held.length()).put(held.bytes);
    } else {
      ByteBuffer entry = startEntry(0, key, Run.LARGE_VALUE);
      entry.putLong(writeChunk(held.bytes, held.length())).putInt(held.length());
    }
  }

  /** Completes the file and makes it durable. At least one entry must have been added. */
  Run finish() throws IOException {
    for (int level = 0; level < levels.size() - 1; level++) {
      writeBlock(level);
    }
    ByteBuffer root = levels.get(levels.size() - 1).bytes;
    writeChunk(root.array(), root.position());
    out.flush();
    file.getFD().sync();
    return new Run(id, position, root.position());
  }

  private ByteBuffer startEntry(int level, byte[] key, byte kind) throws IOException {
    if (level == levels.size()) {
      levels.add(new Block());
    }
    Block block = levels.get(level);
    if (block.bytes.position() >= blockBytes && block.entries >= 2) {
      writeBlock(level);
    }
    block.lastKey = key;
    block.entries++;
    return block.bytes.putShort((short) key.length).put(key).put(kind);
  }

  private void writeBlock(int level) throws IOException {
    Block block = levels.get(level);
    int length = block.bytes.position();
    long offset = writeChunk(block.bytes.array(), length);
    startEntry(level + 1, block.lastKey, Run.CHILD_BLOCK).putLong(offset).putInt(length);
    block.bytes.clear();
    block.entries = 0;
  }

  private long writeChunk(byte[] bytes, int length) throws IOException {
    long offset = position;
    out.write(bytes, 0, length);
    out.writeInt(Format.checksum(bytes, length));
    position += (long) length + Format.CHECKSUM_BYTES;
    return offset;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
