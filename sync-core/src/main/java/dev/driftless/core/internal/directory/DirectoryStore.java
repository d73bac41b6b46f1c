package dev.driftless.core.internal.directory;

import dev.driftless.core.Lease;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateView;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/**
 * Keeps each pipeline's state in a folder of its own, as a small log-structured store. Thread-safe;
 * it starts no thread, and only leases and transactions hold files open.
 *
 * <p>A space is a few entries in the {@link Manifest} on top of immutable sorted {@link Run} files.
 * A transaction spills to runs that no manifest names yet, and a commit replaces the manifest in
 * one rename. So readers need no lock, and whatever a crash leaves behind is unnamed and can be
 * deleted.
 *
 * <p>The lease is a file lock. The system releases it when its holder dies, so the term is unused.
 */
public final class DirectoryStore implements StateStore {
  private static final int READABLE_CHARACTERS = 24;

  private final Path root;
  private final Limits limits;

  /** A store under {@code root}, which the first lease creates if need be. */
  public DirectoryStore(Path root) {
    this(root, Limits.DEFAULT);
  }

  DirectoryStore(Path root, Limits limits) {
    this.root = root.toAbsolutePath();
    this.limits = limits;
  }

  @Override
  public Optional<Lease> acquire(String pipeline, Duration term) {
    Path folder = folderOf(pipeline);
    Disk.createFolder(folder);
    FolderLock lock = FolderLock.tryAcquire(folder);
    if (lock == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(new DirectoryLease(folder, lock, limits));
    } catch (RuntimeException | Error e) {
      lock.close();
      throw e;
    }
  }

  @Override
  public StateView view(String pipeline) {
    return new DirectoryView(folderOf(pipeline));
  }

  /** The hash alone tells pipelines apart; the prefix is for whoever lists the folder. */
  Path folderOf(String pipeline) {
    String readable = pipeline.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
    // A charset would turn every unpaired surrogate into the same byte.
    ByteBuffer codeUnits = ByteBuffer.allocate(2 * pipeline.length());
    codeUnits.asCharBuffer().put(pipeline);
    return root.resolve(
        readable.substring(0, Math.min(readable.length(), READABLE_CHARACTERS))
            + "-"
            + HexFormat.of().formatHex(sha256().digest(codeUnits.array())));
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform must provide SHA-256", e);
    }
  }
}
