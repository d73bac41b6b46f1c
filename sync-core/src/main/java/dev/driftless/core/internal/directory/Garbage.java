package dev.driftless.core.internal.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes runs that nothing needs. Windows refuses while a reader has one open, which must not fail
 * a commit that is already durable, so such a file is tried again with the next ones. Thread-safe.
 */
final class Garbage {
  private static final Logger LOG = LoggerFactory.getLogger(Garbage.class);

  private final Set<Path> pending = ConcurrentHashMap.newKeySet();

  void delete(Set<Path> files) {
    pending.addAll(files);
    for (Path file : Set.copyOf(pending)) {
      try {
        Files.deleteIfExists(file);
        pending.remove(file);
      } catch (IOException e) {
        LOG.debug("Cannot delete the unused state file {} yet", file, e);
      }
    }
  }
}
