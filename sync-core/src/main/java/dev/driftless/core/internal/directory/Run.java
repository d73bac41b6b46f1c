package dev.driftless.core.internal.directory;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * An immutable file of sorted entries: a tree of blocks whose root ends the file. Ids are random,
 * so a reader with an outdated manifest can never mistake a new file for one that is gone.
 */
record Run(UUID id, long fileBytes, int rootBytes) {
  static final String SUFFIX = ".run";
  static final int MAGIC = 0x44524652;
  static final int HEADER_BYTES = 24;

  static final byte REMOVED = 0;
  static final byte SMALL_VALUE = 1;
  static final byte LARGE_VALUE = 2;
  static final byte CHILD_BLOCK = 3;

  static Path file(Path folder, UUID id) {
    return folder.resolve(id + SUFFIX);
  }

  static Set<Path> files(Path folder, Collection<Run> runs) {
    Set<Path> files = new HashSet<>();
    runs.forEach(run -> files.add(file(folder, run.id)));
    return files;
  }

  /** The run files in a folder, whether or not the manifest names them. */
  static Set<Path> filesIn(Path folder) {
    Set<Path> files = new HashSet<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
      listing.forEach(files::add);
      return files;
    } catch (NoSuchFileException e) {
      return files;
    } catch (IOException e) {
      throw Disk.failure("list", folder, e);
    } catch (DirectoryIteratorException e) {
      throw Disk.failure("list", folder, Objects.requireNonNull(e.getCause()));
    }
  }
}
