package dev.driftless.jdbc.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.driftless.core.SyncReport;
import dev.driftless.testkit.Engine;
import java.io.BufferedReader;
import org.junit.jupiter.api.Test;

/** What only a process of its own can show. */
abstract class ProcessContract extends Contract {
  ProcessContract(Engine engine) {
    super(engine);
  }

  String longText() {
    return "text";
  }

  /** URL options that make commits outlive the process, where the database is part of it. */
  String commitAtOnce() {
    return "";
  }

  /** An embedded database belongs to one process at a time. */
  private void leaveDatabase() {
    target.pool.getHikariConfigMXBean().setMinimumIdle(0);
    target.pool.getHikariPoolMXBean().softEvictConnections();
    await()
        .until(
            () -> {
              target.pool.getHikariPoolMXBean().softEvictConnections();
              return target.pool.getHikariPoolMXBean().getTotalConnections() == 0;
            });
  }

  @Test
  void aLoadResumesAfterItsHostIsKilled() throws Exception {
    target.execute("CREATE TABLE #a (id int NOT NULL PRIMARY KEY)", "CREATE TABLE #b (id int)");
    target.fill("#a", 100, i -> "" + i);
    leaveDatabase();
    Process child = ChildHost.start(target, commitAtOnce(), "hang");
    try (BufferedReader output = child.inputReader(UTF_8)) {
      assertThat(output.lines().anyMatch("halfway"::equals)).isTrue();
    } finally {
      child.destroyForcibly().waitFor();
    }
    SyncReport report =
        run(ChildHost.copy(target.database, target.name("#"), writer().insert().pageRows(2)));
    assertThat(report.resumed()).isTrue();
    assertThat(report.written()).isBetween(1L, 99L);
    assertThat(target.rows("#b")).isEqualTo(target.rows("#a"));
  }

  // W15
  @Test
  void aTableLargerThanTheHeapIsCopied() throws Exception {
    target.execute(
        "CREATE TABLE #a (id int NOT NULL PRIMARY KEY, v varchar(2048), huge " + longText() + ")",
        "CREATE TABLE #b (id int NOT NULL PRIMARY KEY, v varchar(2048), huge " + longText() + ")",
        "CREATE TABLE #n (n int NOT NULL PRIMARY KEY)");
    target.fill("#n", 500, i -> "" + i);
    for (int from = 0; from < 400; from += 40) {
      target.execute(
          "INSERT INTO #a SELECT x.n * 500 + y.n, '%s', NULL FROM #n x, #n y WHERE x.n > %s AND x.n <= %s"
              .formatted("x".repeat(2048), from, from + 40));
    }
    leaveDatabase();
    Process child = ChildHost.start(target, "", "large");
    try {
      String output = new String(child.getInputStream().readAllBytes(), UTF_8);
      assertThat(child.waitFor()).as(output).isZero();
    } finally {
      child.destroyForcibly();
    }
    assertThat(target.query("SELECT count(*), sum(length(v)), sum(length(huge)) FROM #b"))
        .containsExactly("200001 " + 200_000L * 2048 + " " + ChildHost.HUGE);
  }
}
