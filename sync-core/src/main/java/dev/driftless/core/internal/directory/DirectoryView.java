package dev.driftless.core.internal.directory;

import dev.driftless.core.StateEntry;
import dev.driftless.core.StateView;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each call sees the latest commit, and leaves no file open. Thread-safe. */
final class DirectoryView implements StateView {
  private final Path folder;
  private final ManifestFile manifest;

  DirectoryView(Path folder) {
    this.folder = folder;
    manifest = new ManifestFile(folder);
  }

  @Override
  public byte @Nullable [] get(String space, byte[] key) {
    try (Lookup lookup = new Lookup(folder)) {
      return lookup.get(() -> committed(space), key);
    }
  }

  @Override
  public List<StateEntry> scan(String space, byte @Nullable [] after, int limit) {
    try (Lookup lookup = new Lookup(folder)) {
      return lookup.scan(() -> committed(space), after, limit);
    }
  }

  private List<Layers> committed(String space) {
    return List.of(manifest.read().orElse(Manifest.EMPTY).space(space));
  }
}
