package dev.driftless.benchmarks.child;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What a contestant's JVM reports of itself: in a file, since JVM flags may print anything. */
public record Lap(long nanos, long rejected, Map<Figure, Double> figures) {
  public static final String FILE_VARIABLE = "LAP_FILE";

  public Lap(long nanos, long rejected) {
    this(nanos, rejected, Map.of());
  }

  public static Lap read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    Map<Figure, Double> figures = new EnumMap<>(Figure.class);
    for (String line : lines.subList(2, lines.size())) {
      String[] parts = line.split("=", 2);
      figures.put(Figure.valueOf(parts[0]), Double.valueOf(parts[1]));
    }
    return new Lap(Long.parseLong(lines.get(0)), Long.parseLong(lines.get(1)), figures);
  }

  void report() throws IOException {
    StringBuilder text = new StringBuilder(nanos + "\n" + rejected + "\n");
    figures.forEach((figure, value) -> text.append(figure.name() + "=" + value + "\n"));
    Files.writeString(Path.of(Endpoint.variable(FILE_VARIABLE)), text);
  }
}
