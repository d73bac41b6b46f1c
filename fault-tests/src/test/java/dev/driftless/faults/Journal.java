package dev.driftless.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** A file with the faults and the children's logs, in the order of real time. Thread-safe. */
final class Journal implements AutoCloseable {
  private final long start = System.nanoTime();
  private final Path file;
  private final PrintStream out;

  Journal(String name) throws IOException {
    file = Files.createDirectories(Path.of("target", "journals")).resolve(name + ".log");
    out = new PrintStream(file.toFile(), UTF_8);
  }

  void note(String text) {
    out.println(String.format(Locale.ROOT, "%8.3f %s", (System.nanoTime() - start) / 1e9, text));
  }

  @Override
  public void close() {
    out.close();
  }

  @Override
  public String toString() {
    return file.toAbsolutePath().toString();
  }
}
