package dev.driftless.core.internal.directory;

import static dev.driftless.core.internal.directory.Fixtures.TERM;
import static dev.driftless.core.internal.directory.Fixtures.acquire;
import static dev.driftless.core.internal.directory.Fixtures.commit;
import static dev.driftless.core.internal.directory.Fixtures.entries;
import static dev.driftless.core.internal.directory.Fixtures.key;
import static dev.driftless.core.internal.directory.Fixtures.readAll;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.Lease;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateView;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryProcessTest {
  @TempDir Path root;
  private final List<Process> children = new ArrayList<>();

  @AfterEach
  void endChildren() throws InterruptedException {
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
  }

  @Test
  void aRefusedAttemptInThisJvmDoesNotFreeTheLockForOthers() throws IOException {
    try (Lease lease = acquire(new DirectoryStore(root))) {
      assertThat(new DirectoryStore(root).acquire("p", TERM)).isEmpty();
      assertThat(start("probe").inputReader(UTF_8).readLine()).isEqualTo("false");
    }
    assertThat(start("probe").inputReader(UTF_8).readLine()).isEqualTo("true");
  }

  @Test
  void commitsAreWholeWhileAnotherProcessWritesAndAfterItIsKilled() throws Exception {
    DirectoryStore store = new DirectoryStore(root);
    Process child = start("rewrite");
    BufferedReader rounds = child.inputReader(UTF_8);
    int confirmed = Integer.parseInt(rounds.readLine());
    assertThat(store.acquire("p", TERM)).isEmpty();
    while (confirmed < 60) {
      assertThat(wholeRound(store)).isGreaterThanOrEqualTo(confirmed);
      if (rounds.ready() || !child.isAlive()) {
        confirmed = Integer.parseInt(rounds.readLine());
      }
    }
    // Unlike the process, its handle leaves the pipe open for the remaining confirmations.
    child.toHandle().destroyForcibly();
    child.waitFor();
    confirmed = rounds.lines().mapToInt(Integer::parseInt).max().orElse(confirmed);

    try (Lease lease = acquire(store)) {
      assertThat(wholeRound(store)).isBetween(confirmed, confirmed + 1);
      commit(lease, entries(0, OtherProcess.KEYS, -1));
    }
    assertThat(wholeRound(store)).isEqualTo(-1);
  }

  @Test
  void oneTransactionHoldsMoreThanTheHeap() throws IOException {
    assertThat(start("fill").inputReader(UTF_8).readLine()).isEqualTo("filled");
    StateView view = new DirectoryStore(root).view("p");
    for (int first = 0; first < OtherProcess.MANY; first += 10_000) {
      List<StateEntry> page = view.scan("s", first == 0 ? null : key(first - 1), 10_000);
      assertThat(page.stream().mapToInt(e -> ~ByteBuffer.wrap(e.value()).getInt()).toArray())
          .isEqualTo(IntStream.range(first, first + 10_000).toArray());
    }
    for (int i = 0; i < OtherProcess.LARGE_VALUES; i++) {
      assertThat(Arrays.mismatch(view.get("large", key(i)), OtherProcess.largeValue(i)))
          .isEqualTo(-1);
    }
  }

  private static int wholeRound(StateStore store) {
    List<Integer> rounds =
        readAll(store.view("p")).stream().map(e -> ByteBuffer.wrap(e.value()).getInt()).toList();
    assertThat(rounds).hasSize(OtherProcess.KEYS).containsOnly(rounds.get(0));
    return rounds.get(0);
  }

  private Process start(String task) throws IOException {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName(),
                task,
                root.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    children.add(child);
    return child;
  }
}
