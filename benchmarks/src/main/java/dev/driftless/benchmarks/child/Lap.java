package dev.driftless.benchmarks.child;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a contestant's JVM reports of itself: in a file, since JVM flags may print anything. */
public record Lap(long nanos, long rejected) {
  public static final String FILE_VARIABLE = "LAP_FILE";

  public static Lap read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    return new Lap(Long.parseLong(lines.get(0)), Long.parseLong(lines.get(1)));
  }

  void report() throws IOException {
    Files.writeString(Path.of(Endpoint.variable(FILE_VARIABLE)), nanos + "\n" + rejected + "\n");
  }
}
