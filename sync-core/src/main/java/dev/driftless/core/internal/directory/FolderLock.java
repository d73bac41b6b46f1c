package dev.driftless.core.internal.directory;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The exclusive lock on a pipeline's folder.
 *
 * <p>On POSIX systems, closing any channel on a file drops all of the process's locks on it. So a
 * channel that finds the lock held within this JVM is never closed, but kept for the next attempt.
 */
final class FolderLock implements AutoCloseable {
  /** A string literal is one object in the JVM, even for copies of this class in other loaders. */
  private static final Object GUARD = "dev.driftless.core.internal.directory.FolderLock";

  private static final Map<Object, FileChannel> CHANNELS = new HashMap<>();

  private final Path file;
  private final Object identity;
  private final FileChannel channel;

  private FolderLock(Path file, Object identity, FileChannel channel) {
    this.file = file;
    this.identity = identity;
    this.channel = channel;
  }

  /** Returns null if the lock is held, by this process or another. */
  static @Nullable FolderLock tryAcquire(Path folder) {
    Path file = folder.resolve("lock");
    synchronized (GUARD) {
      try {
        Object identity = identify(file);
        FileChannel channel = CHANNELS.get(identity);
        if (channel == null) {
          channel = FileChannel.open(file, StandardOpenOption.WRITE);
          CHANNELS.put(identity, channel);
        }
        FolderLock lock = new FolderLock(file, identity, channel);
        return lock.take() ? lock : null;
      } catch (IOException e) {
        throw Disk.failure("lock", file, e);
      }
    }
  }

  private static Object identify(Path file) throws IOException {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException expected) {
      // The file is never deleted: two holders could then lock different files of one name.
    }
    Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    return key != null ? key : file.toRealPath();
  }

  private boolean take() throws IOException {
    try {
      if (channel.tryLock() != null) {
        return true;
      }
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    } catch (IOException e) {
      close();
      throw e;
    }
    close();
    return false;
  }

  @Override
  public void close() {
    synchronized (GUARD) {
      CHANNELS.remove(identity, channel);
      try {
        channel.close();
      } catch (IOException e) {
        throw Disk.failure("unlock", file, e);
      }
    }
  }
}
