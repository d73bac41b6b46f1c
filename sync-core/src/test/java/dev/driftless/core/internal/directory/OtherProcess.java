package dev.driftless.core.internal.directory;

import static dev.driftless.core.internal.directory.Fixtures.TERM;
import static dev.driftless.core.internal.directory.Fixtures.TINY;
import static dev.driftless.core.internal.directory.Fixtures.acquire;
import static dev.driftless.core.internal.directory.Fixtures.commit;
import static dev.driftless.core.internal.directory.Fixtures.entries;
import static dev.driftless.core.internal.directory.Fixtures.key;

import dev.driftless.core.Lease;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** What the child JVMs of {@link DirectoryProcessTest} do. */
public final class OtherProcess {
  static final int KEYS = 60;
  static final int MANY = 1_000_000;
  static final int LARGE_VALUES = 8;
  static final int LARGE_BYTES = 12 << 20;

  private OtherProcess() {}

  public static void main(String[] args) {
    Path root = Path.of(args[1]);
    switch (args[0]) {
      case "probe" -> System.out.println(new DirectoryStore(root).acquire("p", TERM).isPresent());
      case "rewrite" -> rewriteUntilKilled(acquire(new DirectoryStore(root, TINY)));
      case "fill" -> fill(acquire(new DirectoryStore(root)));
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void rewriteUntilKilled(Lease lease) {
    // The check ends the loop if the test's JVM has died without killing this one.
    for (int round = 1; !System.out.checkError(); round++) {
      commit(lease, entries(0, KEYS, round));
      System.out.println(round);
    }
  }

  private static void fill(Lease lease) {
    try (StateTransaction transaction = lease.begin()) {
      for (int first = 0; first < MANY; first += 10_000) {
        transaction.put(
            "s",
            IntStream.range(first, first + 10_000)
                .map(i -> (int) (i * 618_033L % MANY))
                .mapToObj(i -> new StateEntry(key(i), key(~i)))
                .toList());
      }
      for (int i = 0; i < LARGE_VALUES; i++) {
        transaction.put("large", List.of(new StateEntry(key(i), largeValue(i))));
      }
      transaction.commit();
    }
    System.out.println("filled");
  }

  static byte[] largeValue(int seed) {
    byte[] value = new byte[LARGE_BYTES];
    new Random(seed).nextBytes(value);
    return value;
  }
}
