package dev.driftless.core.internal.directory;

import static dev.driftless.core.internal.directory.Fixtures.TINY;
import static dev.driftless.core.internal.directory.Fixtures.acquire;
import static dev.driftless.core.internal.directory.Fixtures.runFiles;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.Lease;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DirectoryModelTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final List<String> SPACES = List.of("s", "S", "");

  enum Kind {
    PUT,
    REMOVE,
    CLEAR,
    COMPARE_AND_SET,
    COMMIT,
    ROLL_BACK,
    REOPEN
  }

  record Step(Kind kind, String space, int count, long seed) {}

  @Provide
  Arbitrary<List<Step>> steps() {
    Arbitrary<Kind> kinds =
        Arbitraries.oneOf(
            Arbitraries.of(Kind.class), Arbitraries.of(Kind.PUT, Kind.REMOVE, Kind.COMMIT));
    return Combinators.combine(
            kinds, Arbitraries.of(SPACES), Arbitraries.of(0, 1, 3, 20, 70), Arbitraries.longs())
        .as(Step::new)
        .list()
        .ofMinSize(20)
        .ofMaxSize(60);
  }

  @Property(tries = 40, seed = "7")
  void behavesLikeASortedMap(@ForAll("steps") List<Step> steps) throws IOException {
    Path root = Files.createTempDirectory("driftless");
    DirectoryStore store = new DirectoryStore(root, TINY);
    // Hex strings sort as their unsigned bytes do.
    Map<String, NavigableMap<String, String>> committed = copy(Map.of());
    Map<String, NavigableMap<String, String>> pending = copy(committed);
    Lease lease = acquire(store);
    StateTransaction transaction = lease.begin();
    try {
      for (Step step : steps) {
        Random random = new Random(step.seed);
        switch (step.kind) {
          case COMMIT -> {
            transaction.commit();
            committed = copy(pending);
          }
          case ROLL_BACK, REOPEN -> {
            transaction.close();
            if (step.kind == Kind.REOPEN) {
              lease.close();
              lease = acquire(new DirectoryStore(root, TINY));
            }
            transaction = lease.begin();
            pending = copy(committed);
          }
          default -> change(step, random, transaction, pending.get(step.space));
        }
        for (String space : SPACES) {
          check(transaction, space, pending.get(space), random);
          check(store.view("p"), space, committed.get(space), random);
        }
      }
      transaction.close();
      Path folder = store.folderOf("p");
      assertThat(runFiles(store))
          .containsExactlyInAnyOrderElementsOf(
              Run.files(folder, new ManifestFile(folder).read().orElseThrow().runs()));
    } finally {
      transaction.close();
      lease.close();
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static void change(
      Step step, Random random, StateTransaction transaction, Map<String, String> model) {
    List<byte[]> keys = Stream.generate(() -> anyKey(random)).limit(step.count).toList();
    switch (step.kind) {
      case PUT -> {
        List<StateEntry> batch =
            keys.stream().map(each -> new StateEntry(each, anyValue(random))).toList();
        transaction.put(step.space, batch);
        batch.forEach(entry -> model.put(hex(entry.key()), hex(entry.value())));
      }
      case REMOVE -> {
        transaction.remove(step.space, keys);
        keys.forEach(each -> model.remove(hex(each)));
      }
      case CLEAR -> {
        transaction.clear(step.space);
        model.clear();
      }
      default -> {
        for (byte[] each : keys) {
          String held = model.get(hex(each));
          byte[] expected = held != null && random.nextBoolean() ? HEX.parseHex(held) : null;
          byte[] value = anyValue(random);
          boolean matches = held == null || expected != null;
          assertThat(transaction.compareAndSet(step.space, each, expected, value))
              .isEqualTo(matches);
          if (matches) {
            model.put(hex(each), hex(value));
          }
        }
      }
    }
  }

  private static void check(
      StateView view, String space, NavigableMap<String, String> model, Random random) {
    List<Map.Entry<String, String>> found = new ArrayList<>();
    int limit = 1 + random.nextInt(40);
    byte[] after = null;
    List<StateEntry> page;
    do {
      page = view.scan(space, after, limit);
      assertThat(page).hasSizeLessThanOrEqualTo(limit);
      for (StateEntry entry : page) {
        found.add(Map.entry(hex(entry.key()), hex(entry.value())));
        after = entry.key();
      }
    } while (page.size() == limit);
    assertThat(found).isEqualTo(List.copyOf(model.entrySet()));
    for (int i = 0; i < 5; i++) {
      byte[] probe = anyKey(random);
      assertThat(hex(view.get(space, probe))).isEqualTo(model.get(hex(probe)));
    }
  }

  private static byte[] anyKey(Random random) {
    byte[] alphabet = {0, 1, 127, -128, -1};
    byte[] bytes = new byte[random.nextInt(30) == 0 ? StateView.MAX_KEY_BYTES : random.nextInt(4)];
    for (int i = 0; i < Math.min(3, bytes.length); i++) {
      bytes[i] = alphabet[random.nextInt(alphabet.length)];
    }
    return bytes;
  }

  private static byte[] anyValue(Random random) {
    byte[] bytes = new byte[random.nextInt(4) + (random.nextInt(25) == 0 ? 2047 : 0)];
    random.nextBytes(bytes);
    return bytes;
  }

  private static String hex(byte[] bytes) {
    return bytes == null ? null : HEX.formatHex(bytes);
  }

  private static Map<String, NavigableMap<String, String>> copy(
      Map<String, NavigableMap<String, String>> model) {
    Map<String, NavigableMap<String, String>> copy = new HashMap<>();
    for (String space : SPACES) {
      copy.put(space, new TreeMap<>(model.getOrDefault(space, new TreeMap<>())));
    }
    return copy;
  }
}
