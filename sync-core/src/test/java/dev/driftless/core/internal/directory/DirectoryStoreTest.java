package dev.driftless.core.internal.directory;

import static dev.driftless.core.internal.directory.Fixtures.TERM;
import static dev.driftless.core.internal.directory.Fixtures.TINY;
import static dev.driftless.core.internal.directory.Fixtures.acquire;
import static dev.driftless.core.internal.directory.Fixtures.commit;
import static dev.driftless.core.internal.directory.Fixtures.entries;
import static dev.driftless.core.internal.directory.Fixtures.key;
import static dev.driftless.core.internal.directory.Fixtures.readAll;
import static dev.driftless.core.internal.directory.Fixtures.runFiles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Lease;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateTransaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryStoreTest {
  @TempDir Path root;
  private DirectoryStore store;

  @BeforeEach
  void createStore() {
    store = new DirectoryStore(root.resolve("a/b"), TINY);
  }

  @Test
  void viewingCreatesNothing() {
    assertThat(store.view("p").get("s", key(1))).isNull();
    assertThat(readAll(store.view("p"))).isEmpty();
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void everyNameGetsAPortableFolderOfItsOwn() throws IOException {
    List<String> names =
        List.of(
            "",
            ".",
            "..",
            "../x",
            "/x",
            "a/b",
            "a\\b",
            "a_b",
            "I",
            "i",
            "ı",
            "İ",
            "CON",
            "c:",
            "é",
            "e\u0301",
            "\ud800",
            "\ud801",
            "?",
            "\0",
            "表".repeat(100),
            "x".repeat(100));
    for (int i = 0; i < names.size(); i++) {
      try (Lease lease = store.acquire(names.get(i), TERM).orElseThrow()) {
        commit(lease, entries(0, 1, i));
      }
    }
    for (int i = 0; i < names.size(); i++) {
      assertThat(store.view(names.get(i)).get("s", key(0))).isEqualTo(key(i));
    }
    try (Stream<Path> folders = Files.list(root.resolve("a/b"))) {
      assertThat(folders.map(folder -> folder.getFileName().toString()))
          .hasSameSizeAs(names)
          .allMatch(name -> name.matches("[a-z0-9_]{0,24}-[0-9a-f]{64}"));
    }
  }

  @Test
  void oneLeaseAtATimeAmongTheStoresOfAJvm() {
    StateStore other = new DirectoryStore(root.resolve("a/../a/b"));
    Lease first = acquire(store);
    assertThat(other.acquire("p", TERM)).isEmpty();
    assertThat(first.renew()).isTrue();
    first.close();
    assertThat(first.renew()).isFalse();
    try (Lease second = acquire(other)) {
      first.close();
      assertThat(store.acquire("p", TERM)).isEmpty();
      assertThat(second.renew()).isTrue();
    }
  }

  @Test
  void nothingCommitsAfterTheLeaseIsGivenUp() throws IOException {
    Lease lease = acquire(store);
    try (StateTransaction transaction = lease.begin()) {
      transaction.put("s", entries(0, 100, 1));
      lease.close();
      assertThatThrownBy(transaction::commit).hasMessageContaining("given up");
    }
    assertThat(readAll(store.view("p"))).isEmpty();
    assertThat(runFiles(store)).isEmpty();
  }

  @Test
  void onlyOneOfTwoRacingTransactionsCommits() {
    try (Lease lease = acquire(store);
        StateTransaction winner = lease.begin();
        StateTransaction loser = lease.begin()) {
      assertThat(winner.compareAndSet("c", key(0), null, key(1))).isTrue();
      assertThat(loser.compareAndSet("c", key(0), null, key(2))).isTrue();
      loser.put("s", entries(0, 100, 2));
      winner.commit();
      assertThatThrownBy(loser::commit).hasMessageContaining("Nothing was committed");
      assertThatThrownBy(loser::commit).hasMessageContaining("closed");
    }
    assertThat(store.view("p").get("c", key(0))).isEqualTo(key(1));
    assertThat(readAll(store.view("p"))).isEmpty();
  }

  @Test
  void transactionsOnSeveralThreadsKeepEachOthersChanges() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (Lease lease = acquire(store)) {
      List<Future<?>> results = new ArrayList<>();
      for (int thread = 0; thread < 4; thread++) {
        int first = thread * 30;
        results.add(threads.submit(() -> rewrite(lease, first, first + 30)));
      }
      for (Future<?> result : results) {
        result.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(readAll(store.view("p"))).hasSize(120).allMatch(e -> e.value()[3] == 25);
  }

  private static void rewrite(Lease lease, int from, int to) {
    for (int round = 1; round <= 25; round++) {
      try (StateTransaction transaction = lease.begin()) {
        assertThat(transaction.get("s", key(from))).isEqualTo(round == 1 ? null : key(round - 1));
        transaction.put("s", entries(from, to, round));
        transaction.commit();
      }
    }
  }

  @Test
  void anInterruptedThreadStillCommitsAndStaysInterrupted() {
    Thread.currentThread().interrupt();
    try (Lease lease = acquire(store)) {
      commit(lease, entries(0, 100, 1));
      assertThat(readAll(store.view("p"))).hasSize(100);
      assertThat(store.acquire("p", TERM)).isEmpty();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aCheckpointIsCommittedWithoutARun() throws IOException {
    try (Lease lease = acquire(store)) {
      for (int i = 0; i < 200; i++) {
        commit(lease, entries(0, 1, i));
      }
    }
    assertThat(runFiles(store)).isEmpty();
    assertThat(Files.size(store.folderOf("p").resolve("manifest"))).isLessThan(100);
  }

  @Test
  void keysThatComeAndGoDoNotGrowTheFolder() throws IOException {
    try (Lease lease = acquire(store)) {
      commit(lease, entries(0, 20, 0));
      for (int i = 0; i < 500; i++) {
        try (StateTransaction transaction = lease.begin()) {
          transaction.remove("s", List.of(key(i)));
          transaction.put("s", entries(i + 20, i + 21, 0));
          transaction.commit();
        }
      }
    }
    assertThat(readAll(store.view("p"))).hasSize(20);
    assertThat(runFiles(store).stream().mapToLong(file -> file.toFile().length()).sum())
        .isLessThan(1_500);
  }

  @Test
  void refusesWhatIsOverTheInterfacesLimits() {
    try (Lease lease = acquire(store);
        StateTransaction transaction = lease.begin()) {
      assertThatThrownBy(() -> transaction.clear("x".repeat(65))).hasMessageContaining("64");
      assertThatThrownBy(() -> transaction.compareAndSet("s", key(0), null, new byte[65_537]))
          .hasMessageContaining("65536");
    }
  }
}
