package dev.driftless.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A peer's executable, looked for in the given folders and then on the {@code PATH}. */
public record Program(String name, List<Path> folders) {
  public static Program onPath(String name) {
    return new Program(name, List.of());
  }

  public boolean installed() {
    return find().isPresent();
  }

  public String path() {
    return find().orElseThrow(() -> new IllegalStateException(name + " is not installed"));
  }

  /** The first line that it prints for {@code --version}, without its folder. */
  public String version() throws IOException {
    Process process = new ProcessBuilder(path(), "--version").redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return output.lines().findFirst().orElse(name).replace(path(), name).replaceAll("\\s+", " ");
  }

  private Optional<String> find() {
    Stream<Path> path =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(Path::of);
    return Stream.concat(folders.stream(), path)
        .map(folder -> folder.resolve(name).toAbsolutePath())
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst();
  }
}
