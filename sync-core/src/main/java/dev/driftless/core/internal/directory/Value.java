package dev.driftless.core.internal.directory;

import org.jspecify.annotations.Nullable;

/** What one layer says about a key. */
sealed interface Value {

  /** The value's bytes, which the caller may keep, or null if the key was removed. */
  byte @Nullable [] load();

  int length();

  /** Hides the key in older layers. */
  enum Removed implements Value {
    KEY;

    @Override
    public byte @Nullable [] load() {
      return null;
    }

    @Override
    public int length() {
      return 0;
    }
  }

  final class InMemory implements Value {
    final byte[] bytes;

    InMemory(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public byte[] load() {
      return bytes.clone();
    }

    @Override
    public int length() {
      return bytes.length;
    }
  }

  /** A large value, left on disk so that passing over it or merging it takes no heap. */
  record OnDisk(RunReader reader, long offset, int length) implements Value {
    @Override
    public byte[] load() {
      return reader.chunk(offset, length);
    }
  }
}
