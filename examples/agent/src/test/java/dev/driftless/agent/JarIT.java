package dev.driftless.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.testkit.Engine;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The built jar as a process, on PostgreSQL. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM")
class JarIT extends AgentFixture {
  private static final Path JAR = Path.of("target", "driftless-agent.jar");
  private static final String LEASES = "SELECT 1 FROM driftless_pipeline WHERE lease_expires > 0";

  private final List<Process> processes = new ArrayList<>();

  private record Launched(Process process, Path out, Path err) {
    Result result() throws IOException, InterruptedException {
      assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }
  }

  @Override
  Engine engine() {
    return Engine.POSTGRESQL;
  }

  @AfterEach
  void endProcesses() throws InterruptedException {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  /** It finds its file in its working folder. */
  private Launched launch(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-jar",
                JAR.toAbsolutePath().toString()));
    command.addAll(List.of(arguments));
    Path out = folder.resolve(processes.size() + ".out");
    Path err = folder.resolve(processes.size() + ".err");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    processes.add(process);
    return new Launched(process, out, err);
  }

  @Test
  void itIsControlledFromASecondProcessAndStopsCleanlyOnSigterm() throws Exception {
    write(SALES);
    Launched killed = launch("run");
    until(() -> dwh.count("orders") == 2);
    launch("pause", "sales").result().exits(0);
    killed.process().destroyForcibly().waitFor();
    erp.execute("INSERT INTO orders VALUES (3, 'bolt')");

    Launched run = launch("run", "--json");
    until(() -> Files.readString(run.err()).contains("Pipeline sales has started"));
    Result status = launch("status", "--json").result().exits(0);
    assertThat(status.json().get("pid").asLong()).isEqualTo(run.process().pid());
    assertThat(status.pipeline().get("state").asString()).isEqualTo("paused");
    agent("resume", "sales").exits(0);
    until(() -> dwh.count("orders") == 3);
    assertThat(dwh.query(LEASES)).isNotEmpty();

    run.process().destroy();

    Result stopped = run.result().exits(0);
    assertThat(stopped.out()).isEqualTo("{\"outcome\":\"stopped\"}\n");
    assertThat(stopped.err().lines()).allMatch(line -> line.contains(" INFO "));
    assertThat(dwh.query(LEASES)).isEmpty();
  }

  @Test
  void sigtermInTheMiddleOfALoadLosesNothing() throws Exception {
    erp.execute("INSERT INTO orders SELECT n, 'nut' FROM generate_series(3, 300) n", "ANALYZE");
    dwh.execute(
        ORDERS,
        "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.2); RETURN NULL; END'",
        "CREATE TRIGGER slow AFTER INSERT ON orders EXECUTE FUNCTION slow()");
    write(SALES + "    pageRows: 1\n  second: {from: erp, to: dwh, tables: orders}\n");
    Launched run = launch("run", "--once");
    until(this::isSleeping);

    run.process().destroy();

    assertThat(run.result().exits(4).out()).contains("sales: stopped", "second: stopped");
    assertThat(dwh.query(LEASES)).isEmpty();
    assertThat(dwh.count("orders")).isLessThan(300);
    dwh.execute("DROP TRIGGER slow ON orders");
    write(SALES);
    agent("run", "--once").exits(0);
    assertThat(orders(dwh)).isEqualTo(orders(erp));
  }

  private boolean isSleeping() {
    return !dwh.query(
            "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()")
        .isEmpty();
  }

  /** PostgreSQL's driver logs a URL that it cannot parse. */
  @Test
  void aDriversOwnLogShowsNoPassword() throws Exception {
    write(
        "  odd: jdbc:postgresql://localhost?password=hunter2\n"
            + SALES.replace("from: erp", "from: odd"));

    Result result = launch("run", "--once", "--verbose").result().exits(2);

    assertThat(result.err()).contains("WARNING", "***").doesNotContain("hunter2");
  }

  @Test
  void itHasTheDriversThatItsNoticeListsAndNoOther() throws IOException {
    try (URLClassLoader jar =
        new URLClassLoader(new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
      assertThat(ServiceLoader.load(Driver.class, jar).stream().map(one -> one.type().getName()))
          .containsExactlyInAnyOrder(
              "org.postgresql.Driver",
              "org.mariadb.jdbc.Driver",
              "org.sqlite.JDBC",
              "org.h2.Driver",
              "com.microsoft.sqlserver.jdbc.SQLServerDriver");
      assertThat(jar.findResource("META-INF/THIRD-PARTY.txt")).isNotNull();
      assertThat(jar.findResource("io/micrometer/core/instrument/Meter.class")).isNull();
    }
  }
}
