package dev.driftless.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JVM that runs a {@link Program}, with a clock of its own. Thread-safe. */
final class Child implements AutoCloseable {
  private static final Duration LONGEST_ANSWER = Duration.ofMinutes(2);

  final FakeClock clock;
  final Map<String, String> environment = new HashMap<>();
  private final String name;
  private final List<String> command;
  private final Journal journal;
  private final Map<Pattern, CompletableFuture<String>> awaited = new ConcurrentHashMap<>();
  private final Thread atExit = new Thread(this::kill);
  private volatile Process process;

  Child(
      String name,
      Class<? extends Program> main,
      FakeClock clock,
      SmallDisk disk,
      Journal journal) {
    this.name = name;
    this.journal = journal;
    this.clock = clock;
    environment.putAll(clock.environment);
    environment.put("NAME", name);
    command = new ArrayList<>(disk.entry());
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=" + disk.folder.getParent(),
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    // A frozen child would not notice that its input has ended.
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  void start() throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    process = builder.start();
    BufferedReader output = process.inputReader(UTF_8);
    Threads.start(
        () -> {
          for (String line = output.readLine(); line != null; line = output.readLine()) {
            hear(line);
          }
        });
  }

  private void hear(String line) {
    journal.note(name + ": " + line);
    awaited.forEach(
        (pattern, future) -> {
          Matcher match = pattern.matcher(line);
          if (match.find()) {
            future.complete(match.group(match.groupCount()));
          }
        });
  }

  /** The next output that matches, or its last group. It is null if none comes in time. */
  CompletableFuture<String> expect(String regex, Duration time) {
    CompletableFuture<String> future = new CompletableFuture<>();
    Pattern pattern = Pattern.compile(regex);
    awaited.put(pattern, future);
    return future
        .completeOnTimeout(null, time.toMillis(), MILLISECONDS)
        .whenComplete((text, failure) -> awaited.remove(pattern));
  }

  synchronized String ask(String question) throws IOException {
    CompletableFuture<String> answer = expect("^" + question + " = (.*)", LONGEST_ANSWER);
    process.getOutputStream().write((question + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    if (answer.join() == null) {
      throw new AssertionError(name + " has not answered \"" + question + "\". See " + journal);
    }
    return answer.join();
  }

  int threads() throws IOException {
    return Integer.parseInt(ask("threads"));
  }

  int openFiles() {
    return Path.of("/proc/" + process.pid() + "/fd").toFile().list().length;
  }

  void signal(String signal) throws IOException, InterruptedException {
    if (new ProcessBuilder("kill", "-" + signal, "" + process.pid()).start().waitFor() != 0) {
      throw new IOException("Cannot send " + signal + " to " + name);
    }
  }

  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(atExit);
  }

  @Override
  public String toString() {
    return name;
  }
}
