package dev.driftless.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and runs the programs of a local database installation. */
final class Programs {
  private Programs() {}

  static Stream<Path> path() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv().getOrDefault("PATH", ""))
        .filter(folder -> !folder.isEmpty())
        .map(Path::of);
  }

  static Stream<Path> find(String name, Stream<Path> folders) {
    return folders.map(folder -> folder.resolve(name).toAbsolutePath()).filter(Files::isExecutable);
  }

  /** For a file this process created, tells whether the process runs as root. */
  static boolean ownedByRoot(Path file) throws IOException {
    return Files.getAttribute(file, "unix:uid").equals(0);
  }

  static Process start(Path folder, List<String> command, Map<String, String> environment, Path log)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    // The output is searched for English text.
    builder.environment().put("LC_ALL", "C");
    return builder.start();
  }

  /** Runs a program to its end and returns what it printed. */
  static String run(Path folder, List<String> command) throws IOException, InterruptedException {
    Path log = folder.resolve("program.log");
    Process process = start(folder, command, Map.of(), log);
    try {
      if (!process.waitFor(Running.START_LIMIT.toSeconds(), TimeUnit.SECONDS)
          || process.exitValue() != 0) {
        throw new IOException(String.join(" ", command) + " failed:\n" + read(log));
      }
      return read(log);
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
    }
  }

  static String read(Path log) throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }
}
