package dev.driftless.core.internal.directory;

import dev.driftless.core.Lease;
import dev.driftless.core.StateTransaction;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/**
 * Holds a folder's lock and its committed state. Commits take turns, merging included; reading,
 * spilling and renewing never wait for one.
 */
final class DirectoryLease implements Lease {
  private final Path folder;
  private final FolderLock lock;
  private final Limits limits;
  private final ManifestFile file;
  private final Garbage garbage = new Garbage();
  private volatile Manifest committed;
  private volatile boolean held = true;

  DirectoryLease(Path folder, FolderLock lock, Limits limits) {
    this.folder = folder;
    this.lock = lock;
    this.limits = limits;
    file = new ManifestFile(folder);
    committed = recover();
  }

  private Manifest recover() {
    Manifest manifest = file.read().orElse(null);
    if (manifest == null) {
      manifest = Manifest.EMPTY;
      file.writeDraft(manifest);
      file.publishDraft();
    }
    // Opening a run checks it. Nothing is deleted from a folder that may need repair.
    manifest.runs().forEach(run -> new RunReader(folder, run).close());
    // A holder that died just after its rename has not yet made the older runs dispensable.
    Disk.syncFolder(folder);
    deleteUnnamed(Run.filesIn(folder), manifest);
    return manifest;
  }

  @Override
  public StateTransaction begin() {
    checkHeld();
    return new DirectoryTransaction(
        this,
        new Lookup(folder),
        new Scratch(folder, limits.blockBytes(), garbage),
        limits.bufferBytes());
  }

  Layers committed(String space) {
    return committed.space(space);
  }

  /**
   * @param precondition throws to refuse the commit; no other commit comes between the two
   */
  synchronized void commit(Map<String, Layers> changes, Scratch scratch, Runnable precondition) {
    checkHeld();
    precondition.run();
    if (changes.isEmpty()) {
      return;
    }
    Manifest previous = committed;
    Manifest next = previous.with(changes, scratch, limits.manifestBytes());
    if (!scratch.isEmpty()) {
      Disk.syncFolder(folder);
    }
    file.writeDraft(next);
    // After a failure from here on either manifest may be the one that lasts, so both keep their
    // runs until the next lease.
    scratch.release(next.runs());
    file.publishDraft();
    committed = next;
    Disk.syncFolder(folder);
    deleteUnnamed(Run.files(folder, previous.runs()), next);
  }

  private void deleteUnnamed(Set<Path> files, Manifest manifest) {
    files.removeAll(Run.files(folder, manifest.runs()));
    garbage.delete(files);
  }

  void checkHeld() {
    if (!held) {
      throw new IllegalStateException("The lease on " + folder + " has been given up");
    }
  }

  @Override
  public boolean renew() {
    return held;
  }

  @Override
  public synchronized void close() {
    held = false;
    lock.close();
  }

  @Override
  public String toString() {
    return "the lease on " + folder;
  }
}
