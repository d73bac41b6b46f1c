package dev.driftless.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.CoarseGrainedExecutorBackend;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * A driver in this JVM, and two executors in their own, with another zone and locale. As after
 * {@code spark-submit}, they get the library and the JDBC drivers as the job's jars, while HikariCP
 * is among Spark's.
 */
final class LoopbackSpark implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Pattern OF_THE_JOB = Pattern.compile("^(sync-|postgresql-|mariadb-java)");

  /** Gives all tests the same one, and closes it after the last. */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
      return parameter.getParameter().getType() == LoopbackSpark.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
      return test.getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(LoopbackSpark.class);
    }
  }

  final SparkContext context;
  private final Path folder =
      Files.createTempDirectory(Path.of("target").toAbsolutePath(), "spark");
  private final Path logs = Files.createDirectory(folder.resolve("logs"));
  private final List<String> sparkJars = new ArrayList<>();
  private final List<Process> executors = new ArrayList<>();

  LoopbackSpark() throws IOException {
    List<String> jobJars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entry.isEmpty()) {
        continue;
      }
      if (Files.isDirectory(Path.of(entry))) {
        jobJars.add(jar(entry));
      } else {
        (OF_THE_JOB.matcher(new File(entry).getName()).find() ? jobJars : sparkJars).add(entry);
      }
    }
    context =
        new SparkContext(
            new SparkConf()
                .setMaster(OwnExecutors.MASTER)
                .setAppName("test")
                .set("spark.driver.host", HOST)
                .set("spark.driver.bindAddress", HOST)
                .set("spark.ui.enabled", "false")
                .set("spark.jars", String.join(",", jobJars))
                .set("spark.local.dir", folder.toString())
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.eventLog.enabled", "true")
                .set("spark.eventLog.compress", "false")
                .set("spark.eventLog.dir", logs.toUri().toString()));
    startExecutor();
    startExecutor();
  }

  /** Packs a folder of classes, and gives the jar's path. */
  String jar(String classes) throws IOException {
    String jar = Files.createTempFile(folder, "classes", ".jar").toString();
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(tool.run(System.out, System.err, "-c0Mf", jar, "-C", classes, ".")).isZero();
    return jar;
  }

  /** Waits until each living executor can take tasks. */
  SparkCluster cluster() {
    long living = executors.stream().filter(Process::isAlive).count();
    await()
        .atMost(Duration.ofMinutes(3))
        .pollDelay(Duration.ZERO)
        .until(() -> context.getExecutorIds().size() == living);
    return SparkCluster.of(context);
  }

  private void startExecutor() throws IOException {
    String id = Integer.toString(executors.size() + 1);
    Path home = Files.createDirectory(folder.resolve("executor-" + id));
    String driver = HOST + ":" + context.getConf().get("spark.driver.port");
    executors.add(
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.timezone=America/St_Johns",
                "-Duser.language=de",
                "-Dfile.encoding=US-ASCII",
                "-Dlog4j2.configurationFile=" + getClass().getResource("/log4j2.properties"),
                "-Dlog.file=" + logs.resolve(id + ".log"),
                "-cp",
                String.join(File.pathSeparator, sparkJars),
                CoarseGrainedExecutorBackend.class.getName(),
                "--driver-url",
                "spark://CoarseGrainedScheduler@" + driver,
                "--executor-id",
                id,
                "--hostname",
                HOST,
                "--bind-address",
                HOST,
                "--cores",
                "1",
                "--app-id",
                context.applicationId())
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(logs.resolve(id + ".out").toFile())
            .start());
  }

  /** Kills one of the executors that were started here, and starts another. */
  void replaceExecutor(long pid) throws IOException {
    Process executor = executors.stream().filter(own -> own.pid() == pid).findAny().orElseThrow();
    executor.destroyForcibly().onExit().join();
    startExecutor();
  }

  /** The logs of the driver and the executors, and the event log, from which the UI is made. */
  String allOutput() throws Exception {
    context.listenerBus().waitUntilEmpty(60_000);
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(logs)) {
      Path own = Path.of(System.getProperty("log.file"));
      for (Path file : Stream.concat(Stream.of(own), files).filter(Files::isRegularFile).toList()) {
        text.append(new String(Files.readAllBytes(file), UTF_8));
      }
    }
    return text.toString();
  }

  @Override
  public void close() {
    context.stop();
    executors.forEach(executor -> executor.destroyForcibly().onExit().join());
  }
}
