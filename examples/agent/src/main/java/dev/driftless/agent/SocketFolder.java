package dev.driftless.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The folder that has a socket for each file that a user's agents run. It must be theirs alone. */
final class SocketFolder {
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private final Path temporary;
  private final Path folder;
  private final boolean posix;

  SocketFolder(Path temporary) {
    this.temporary = temporary;
    folder =
        temporary.resolve("driftless-" + System.getProperty("user.name").replaceAll("\\W", "_"));
    posix = folder.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** Where an agent is to listen. */
  Path prepare(Path file) throws IOException {
    try {
      if (posix) {
        Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
      } else {
        Files.createDirectory(folder);
      }
    } catch (FileAlreadyExistsException e) {
      // The next line checks whose it is.
    }
    requireOwn();
    return socket(file);
  }

  /** Where an agent has listened, if that can be trusted. */
  Optional<Path> find(Path file) {
    try {
      Path socket = socket(file);
      if (!Files.exists(socket)) {
        return Optional.empty();
      }
      requireOwn();
      return Optional.of(socket);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Links in the file's folder are followed. The file itself may be a link that gets moved. */
  private Path socket(Path file) throws IOException {
    Path real =
        file.toAbsolutePath()
            .resolveSibling(".")
            .toRealPath()
            .resolve(String.valueOf(file.getFileName()));
    UUID digest = UUID.nameUUIDFromBytes(real.toString().getBytes(UTF_8));
    return folder.resolve(Long.toHexString(digest.getMostSignificantBits()));
  }

  /** A new file tells who this process is, also where its user has no name. */
  private void requireOwn() throws IOException {
    Path own = Files.createTempFile(temporary, "driftless", null);
    try {
      if (!Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(own))
          || (posix && !Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS).equals(PRIVATE))) {
        throw new IOException(folder + " is not this user's alone");
      }
    } finally {
      Files.delete(own);
    }
  }
}
