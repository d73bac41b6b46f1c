package dev.driftless.formats;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The files that version 1 of the formats has written. */
final class Fixtures {
  static final Path V1 = Path.of("fixtures", "1");
  static final String KEY = "A".repeat(43) + "=";
  static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private Fixtures() {}

  /** A new folder in the build's output. */
  static Path scratch() {
    try {
      return Files.createTempDirectory(Path.of("target"), "scratch");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies a folder into another, since opening it changes it, and returns the copy. */
  static Path copy(String name, Path into) {
    try (Stream<Path> files = Files.walk(V1.resolve(name))) {
      for (Path file : files.toList()) {
        Files.copy(file, into.resolve(V1.relativize(file)));
      }
      return into.resolve(name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
