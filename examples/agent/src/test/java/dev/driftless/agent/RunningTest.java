package dev.driftless.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import tools.jackson.databind.JsonNode;

/** An agent that keeps running, and the commands that reach it. */
class RunningTest extends AgentFixture {
  private String state(Result status) {
    return status.pipeline().get("state").asString();
  }

  @Test
  void commandsReachAPipelineThatIsFollowing() {
    dwh.execute(PICKY_ORDERS);
    write(SALES + "    continueOnErrors: 5\n");
    Started run = start("run");
    until(() -> agent("status", "--json").pipeline().get("rowsSent").asInt() == 1);
    write("not even: [YAML");

    dwh.execute("DROP TABLE orders", ORDERS);
    agent("rejects", "replay", "sales").exits(0);
    agent("verify").exits(3);
    agent("resync", "sales").exits(0);
    assertThat(orders(dwh)).isEqualTo(orders(erp));

    agent("pause", "sales").exits(0);
    erp.execute("INSERT INTO orders VALUES (3, 'bolt')");
    assertThat(agent("status").exits(0).out()).containsPattern("sales +paused +3 +\\d+ +1 ");
    agent("resume", "sales").exits(0);
    until(() -> dwh.count("orders") == 3);
    assertThat(agent("pause", "nothing").exits(2).err()).contains("Choose from: sales");
    run.stop().exits(0);
  }

  @Test
  void fromAnotherMachineTheyGoThroughTheStateStore() {
    write(SALES);
    start("run");
    until(() -> dwh.count("orders") == 2);

    Result status = agentElsewhere("status", "--json").exits(0);
    assertThat(status.json().get("pid").isNull()).isTrue();
    assertThat(state(status)).isEqualTo("standby");
    agentElsewhere("pause", "sales").exits(0);
    assertThat(state(agent("status", "--json"))).isEqualTo("paused");
  }

  @Test
  void aCommandThatMeansOtherDatabasesIsNotTakenByTheRunningAgent() {
    write(
        "  other: jdbc:sqlite:"
            + folder.resolve("other.db")
            + "\n"
            + SALES.replace("database: dwh", "database: '${TARGET}'"));
    environment.put("TARGET", "dwh");
    start("run");

    environment.put("TARGET", "other");
    agent("pause", "sales").exits(0);
    assertThat(state(agent("status", "--json"))).isEqualTo("paused");

    environment.remove("TARGET");
    until(() -> state(agent("status", "--json")).equals("running"));
  }

  @Test
  void statusHasTheRunningAgentsErrorAndItsNextRun() {
    write(
        SALES
            + "    cron: 0 0 29 2 *\n  broken: {from: erp, to: dwh, tables: {orders: {renameTo: gone}}}\n");
    start("run");
    until(() -> agent("status", "broken").exit() == 3);

    until(() -> agent("status", "broken").out().matches("(?s).*broken: .*gone.*"));
    until(() -> agent("status", "sales", "--json").exits(0).out().contains("-02-29T00:00:00Z"));
  }

  @Test
  void aDatabaseThatIsAwayAtTheStartIsWaitedFor() throws IOException {
    Path later = folder.resolve("later");
    write(
        "  late: jdbc:sqlite:"
            + later.resolve("late.db")
            + "\n"
            + SALES.replace("database: dwh", "database: late"));
    start("run");
    assertThat(state(agent("status", "--json").exits(3))).isEqualTo("unavailable");

    Files.createDirectory(later);

    until(() -> agent("status", "--json").pipeline().get("rowsSent").asInt() == 2);
  }

  @Test
  void aReceiverTakesWhatAPipelinePushes() throws IOException {
    write(
        """
        receivers:
          in: {listen: %1$s, senders: {north: "${KEY}"}, tables: orders, to: {database: dwh, createMissingTables: true}}
        pipelines:
          up: {from: erp, to: {receiver: "http://localhost:%1$s/", key: "${KEY}"}, state: {folder: state}, tables: orders}
        """
            .formatted(freePort()));

    start("run");

    until(() -> orders(dwh).equals(orders(erp)));
    assertThat(agent("status").out()).contains("Receiver in: listening at http://");
  }

  @Test
  void nodesReplicateAndAChildThatLeavesTheFileIsRefused() throws IOException {
    String root =
        """
        nodes:
          HQ:
            database: erp
            tables: {orders: both}
            listen: %1$s
            url: http://localhost:%1$s/
        """;
    String child =
        """
            children: {nz: {key: "${KEY}", delay: 50ms}}
          NZ: {database: dwh, parent: "http://localhost:%1$s/", key: "${KEY}", createMissingTables: true}
        """;
    int port = freePort();
    write((root + child).formatted(port));
    Started run = start("run");
    until(() -> dwh.count("orders") == 2);
    dwh.execute("INSERT INTO orders VALUES (3, 'bolt')");
    until(() -> erp.count("orders") == 3);
    assertThat(agent("status").out()).containsPattern("HQ.NZ: \\d+ rows behind, last seen");
    run.stop().exits(0);

    write(root.formatted(port));
    JsonNode round = agent("run", "--once", "--json").exits(0).json().get("nodes").get(0);

    assertThat(round.get("outcome").asString()).isEqualTo("completed");
    assertThat(erp.query("SELECT active FROM driftless_node WHERE name = 'NZ'"))
        .hasToString("[[0]]");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aSocketInAFolderThatOthersCanEnterIsNotUsed() throws IOException {
    write(SALES);
    start("run");
    assertThat(agent("status", "--json").json().get("pid").isNumber()).isTrue();

    try (Stream<Path> files = Files.list(folder)) {
      Files.setPosixFilePermissions(
          files.filter(Files::isDirectory).findAny().orElseThrow(),
          PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    assertThat(agent("status", "--json").json().get("pid").isNull()).isTrue();
  }
}
