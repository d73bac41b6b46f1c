package dev.driftless.core.internal;

import dev.driftless.core.Rows;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Pages that wait their turn: in memory up to a megabyte, and beyond that in a temporary file that
 * only this user can read. For one thread; whoever makes one closes it.
 */
public final class Spill implements AutoCloseable {
  private static final int MEMORY_BYTES = 1 << 20;

  private final List<Rows> first = new ArrayList<>();
  private long bytes;
  private @Nullable FileChannel file;

  public void add(Rows page) {
    bytes += page.data().length;
    if (bytes <= MEMORY_BYTES) {
      first.add(page);
      return;
    }
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("driftless", ".rows"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      byte[] stored = StoredRows.encode(page);
      DataOutputStream out =
          new DataOutputStream(Channels.newOutputStream(file.position(file.size())));
      out.writeInt(stored.length);
      out.write(stored);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot keep rows in a temporary file", e);
    }
  }

  /** Hands on the pages in their order. None may be added meanwhile. */
  public void forEach(Consumer<Rows> pages) {
    first.forEach(pages);
    try {
      if (file != null) {
        DataInputStream in = new DataInputStream(Channels.newInputStream(file.position(0)));
        while (file.position() < file.size()) {
          byte[] stored = new byte[in.readInt()];
          in.readFully(stored);
          pages.accept(StoredRows.decode(stored));
        }
      }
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
