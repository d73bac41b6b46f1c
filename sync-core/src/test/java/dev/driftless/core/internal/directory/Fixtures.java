package dev.driftless.core.internal.directory;

import dev.driftless.core.Lease;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class Fixtures {
  /** Limits under which a few entries already spill, merge and build a tree of several levels. */
  static final Limits TINY = new Limits(2_000, 600, 48);

  static final Duration TERM = Duration.ofSeconds(30);

  private Fixtures() {}

  static byte[] key(int number) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
  }

  static List<StateEntry> entries(int from, int to, int value) {
    return IntStream.range(from, to).mapToObj(i -> new StateEntry(key(i), key(value))).toList();
  }

  static Lease acquire(StateStore store) {
    return store.acquire("p", TERM).orElseThrow();
  }

  static void commit(Lease lease, List<StateEntry> entries) {
    try (StateTransaction transaction = lease.begin()) {
      transaction.put("s", entries);
      transaction.commit();
    }
  }

  static List<StateEntry> readAll(StateView view) {
    return view.scan("s", null, Integer.MAX_VALUE);
  }

  static List<Path> runFiles(DirectoryStore store) throws IOException {
    try (Stream<Path> files = Files.list(store.folderOf("p"))) {
      return files.filter(file -> file.toString().endsWith(".run")).sorted().toList();
    }
  }
}
