package dev.driftless.core.internal.directory;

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
import dev.driftless.core.StateEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryDamageTest {
  @TempDir Path root;
  private DirectoryStore store;
  private Path manifest;
  private Path run;

  @BeforeEach
  void commitOneRun() throws IOException {
    store = new DirectoryStore(root, TINY);
    List<StateEntry> content = new ArrayList<>(entries(0, 10, 1));
    content.add(new StateEntry(key(10), new byte[2_049]));
    try (Lease lease = acquire(store)) {
      commit(lease, content);
    }
    manifest = store.folderOf("p").resolve("manifest");
    assertThat(runFiles(store)).hasSize(1);
    run = runFiles(store).get(0);
  }

  @Test
  void whatACrashLeftIsIgnoredAndThenRemoved() throws IOException {
    Path draft = Files.write(manifest.resolveSibling("manifest.new"), new byte[5_000]);
    Files.write(run.resolveSibling(UUID.randomUUID() + ".run"), new byte[] {1, 2});
    assertThat(readAll(store.view("p"))).hasSize(11);
    try (Lease lease = acquire(store)) {
      assertThat(runFiles(store)).containsExactly(run);
      commit(lease, entries(11, 12, 1));
    }
    assertThat(draft).doesNotExist();
    assertThat(readAll(store.view("p"))).hasSize(12);
  }

  @Test
  void aFlippedBitInAnyByteIsRefused() throws IOException {
    for (Path file : List.of(manifest, run)) {
      byte[] intact = Files.readAllBytes(file);
      for (int i = 0; i < intact.length; i++) {
        byte[] damaged = intact.clone();
        damaged[i] ^= (byte) (1 << (i % 8));
        Files.write(file, damaged);
        assertThatThrownBy(() -> readAll(store.view("p")))
            .isInstanceOf(UncheckedIOException.class)
            .hasMessageContaining(file.toString());
      }
      Files.write(file, intact);
    }
  }

  @Test
  void aShortenedOrMissingFileIsRefusedAndNothingIsDeleted() throws IOException {
    for (Path file : List.of(manifest, run)) {
      byte[] intact = Files.readAllBytes(file);
      for (int length : new int[] {0, 7, 8, 11, 24, intact.length - 1}) {
        Files.write(file, Arrays.copyOf(intact, length));
        assertRefused(file, "is damaged");
      }
      Files.delete(file);
      assertRefused(file, "is missing");
      Files.write(file, intact);
    }
    acquire(store).close();
    assertThat(readAll(store.view("p"))).hasSize(11);
  }

  @Test
  void aNewerVersionIsRefused() throws IOException {
    for (Path file : List.of(run, manifest)) {
      Files.write(file, ByteBuffer.wrap(Files.readAllBytes(file)).putInt(4, 2).array());
      assertRefused(file, "format version 2");
    }
  }

  @Test
  void aMergeDoesNotCarryADamagedValueForward() throws IOException {
    byte[] bytes = Files.readAllBytes(run);
    bytes[bytes.length / 2] ^= 1;
    Files.write(run, bytes);
    try (Lease lease = acquire(store)) {
      assertThatThrownBy(() -> commit(lease, entries(100, 500, 1)))
          .hasMessageContainingAll(run.toString(), "checksum");
    }
    assertThat(runFiles(store)).containsExactly(run);
  }

  @Test
  void aCommitThatCannotWriteChangesNothing() throws IOException {
    try (Lease lease = acquire(store)) {
      Path obstacle = Files.createDirectory(manifest.resolveSibling("manifest.new"));
      assertThatThrownBy(() -> commit(lease, entries(100, 500, 1)))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining(obstacle.toString());
      assertThat(runFiles(store)).containsExactly(run);
      Files.delete(obstacle);
      commit(lease, entries(11, 12, 1));
    }
    assertThat(readAll(store.view("p"))).hasSize(12);
  }

  private void assertRefused(Path file, String reason) {
    assertThatThrownBy(() -> readAll(store.view("p")))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll(file.toString(), reason);
    assertThatThrownBy(() -> acquire(store))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll(file.toString(), reason);
  }
}
