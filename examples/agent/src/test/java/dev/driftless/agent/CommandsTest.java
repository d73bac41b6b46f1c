package dev.driftless.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each command, with no agent running. */
class CommandsTest extends AgentFixture {
  private static final String TRIGGERS = "SELECT name FROM sqlite_master WHERE type = 'trigger'";

  @Test
  void aRunLoadsAndTheNextBringsTheChanges() {
    write(SALES);
    assertThat(agent("run", "--once").exits(0).out())
        .startsWith("sales: 2 written, 0 deleted, 0 rejected in ");
    erp.execute("DELETE FROM orders WHERE id = 1", "INSERT INTO orders VALUES (3, 'bolt')");
    assertThat(agent("status").exits(0).out()).containsPattern("sales +idle +- +- +2 ");

    JsonNode report = agent("run", "--once", "--json").exits(0).pipeline();

    assertThat(report.toString())
        .startsWith("{\"name\":\"sales\",\"outcome\":\"completed\",\"written\":1,\"deleted\":1,");
    assertThat(orders(dwh)).isEqualTo("[[2, screw], [3, bolt]]");
  }

  @Test
  void verifyFindsWhatResyncMends() {
    write(SALES);
    agent("run", "--once").exits(0);
    dwh.execute("UPDATE orders SET item = 'x' WHERE id = 1", "INSERT INTO orders VALUES (9, 'y')");

    assertThat(agent("verify").exits(3).out().lines())
        .containsExactlyInAnyOrder(
            "sales: 0 missing, 1 changed, 1 extra",
            "  orders [id=1] changed item",
            "  orders [id=9] extra");
    assertThat(agent("resync").exits(2).err()).contains("--all");
    agent("resync", "SALES").exits(0);

    assertThat(orders(dwh)).isEqualTo(orders(erp));
    assertThat(agent("verify", "--json").exits(0).pipeline().get("inSync").asBoolean()).isTrue();

    erp.execute("DELETE FROM orders");
    agent("resync", "--all").exits(1);
    assertThat(dwh.count("orders")).isEqualTo(2);
    agent("resync", "--all", "--even-if-empty").exits(0);
    assertThat(dwh.count("orders")).isZero();
  }

  @Test
  void theControlsHoldForLaterCommands() {
    write(SALES);
    agent("pause", "sales").exits(0);
    assertThat(agent("run", "--once").exits(4).out()).contains("it is paused");
    agent("resume", "--all").exits(0);
    agent("run", "--once").exits(0);

    dwh.execute("DELETE FROM orders");
    assertThat(agent("resend", "sales", "--table", "order").exits(2).err())
        .contains("Did you mean \"orders\"?");
    agent("resend", "sales", "--table", "ORDERS").exits(0);
    agent("run", "--once").exits(0);
    assertThat(dwh.count("orders")).isEqualTo(2);

    agent("disable", "sales").exits(0);
    assertThat(erp.query(TRIGGERS)).isEmpty();
    agent("run", "--once").exits(4);
    agent("enable", "sales").exits(0);
    assertThat(erp.query(TRIGGERS)).isNotEmpty();
  }

  @Test
  void rejectsAreListedAndReplayed() {
    dwh.execute(PICKY_ORDERS);
    write(SALES);
    assertThat(agent("run", "--once", "--json").exits(1).pipeline().get("error").asString())
        .contains("id=2", "continueOnErrors");
    write(SALES + "    continueOnErrors: 5\n");
    agent("run", "--once").exits(3);

    assertThat(agent("rejects", "list").exits(3).out())
        .contains("sales: 1 rejected", "orders [id=2]")
        .doesNotContain("screw");
    agent("status").exits(3);
    agent("rejects", "replay", "sales").exits(3);
    dwh.execute("DROP TABLE orders", ORDERS);
    agent("rejects", "replay", "sales").exits(0);

    assertThat(orders(dwh)).isEqualTo("[[2, screw]]");
    assertThat(agent("rejects", "list", "--json").exits(0).pipeline().get("rejects")).isEmpty();
  }

  @Test
  void aProbeIsTestedAndGuardsItsPipeline() {
    write(SALES);
    agent("probe", "test").exits(2);
    write(SALES + "    probe: {rule: count-and-max, table: orders, column: item}\n");

    assertThat(agent("probe", "test").exits(0).out()).contains("sales: [2, screw] in ", "index");
    agent("run", "--once").exits(0);
    assertThat(agent("run", "--once").exits(0).out()).contains("saw no change");
  }

  @Test
  void aStatementConnectsOnlyToItsOwnDatabases() {
    dwh.execute(ORDERS, "INSERT INTO orders VALUES (9, 'y')");
    write("  away: jdbc:sqlite:" + folder.resolve("no/such/folder") + "\n");
    String statement = "synchronize orders@dwh from orders@erp with insert or delete";

    assertThat(agent("sql", "--dry-run", statement).exits(3).out()).contains("orders [id=9] extra");
    assertThat(orders(dwh)).isEqualTo("[[9, y]]");
    assertThat(agent("sql", "--json", statement).exits(0).json().get("inserted").asInt())
        .isEqualTo(2);
    assertThat(orders(dwh)).isEqualTo(orders(erp));
    agent("sql", "--database", "dwh", "synchronize orders from orders@erp").exits(0);
    assertThat(agent("sql", "synchronize orders@dwh form orders@erp").exits(2).err())
        .contains("column 24");
  }

  @Test
  void aWrongTableOrColumnIsShownByItsLineBeforeAnythingRuns() {
    write(SALES + "  other: {from: erp, to: dwh, tables: [ordres]}\n");
    agent("check").exits(0);
    assertThat(agent("run", "--once").exits(2).err())
        .contains(file() + ":9: \"ordres\" is no table of ", "Did you mean \"orders\"?");
    assertThat(erp.query(TRIGGERS)).isEmpty();

    write(SALES.replace("[orders]", "\n      orders:\n        masks:\n          itme: to-null"));
    String message = ":11: \"itme\" is no column of orders. Did you mean \"item\"?";
    assertThat(agent("check", "--connect").exits(2).err()).contains(message);
    assertThat(agent("run").exits(2).err()).contains(message);
  }

  @Test
  void aDatabaseThatIsAwayFailsOnlyItsOwnPipeline() {
    write(
        "  away: jdbc:sqlite:"
            + folder.resolve("no/such/folder")
            + "\n"
            + SALES.replace("pipelines:", "pipelines:\n  first: {from: away, to: dwh, tables: a}"));

    assertThat(agent("run", "--once").exits(1).err()).contains("first: Database away: Cannot");
    assertThat(dwh.count("orders")).isEqualTo(2);
    assertThat(agent("status").exits(3).out()).containsPattern("first +unavailable");
  }

  @Test
  void misuseExitsWithTwoAndIsJsonIfAskedFor() throws IOException {
    write(SALES + "    strategy: full-load\n");

    assertThat(agent("run").exits(2).err()).contains(":5: sales/full-load needs every, cron");
    assertThat(agent("pause", "sale").exits(2).err()).contains("Did you mean \"sales\"?");
    assertThat(agent("stauts").exits(2).err()).contains("Did you mean", "status");
    assertThat(agent("rejects").exits(2).err()).contains("list", "replay");
    assertThat(agent("verify", "--help").exits(0).out()).contains("Compare the source");
    assertThat(agent("run", "--json", "--twice").exits(2).json().has("error")).isTrue();
    Files.delete(file());
    assertThat(agent("status", "--json").exits(2).json().get("error").asString())
        .contains("no such file");
  }
}
