package dev.driftless.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MonitorTest extends AgentFixture {
  private static final String ODD = "<img src=x onerror=alert(1)> & ü 名";

  private int port;

  @BeforeEach
  void choosePort() throws IOException {
    port = freePort();
  }

  private String request(String methodAndPath, String host) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String head = "%s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(head.formatted(methodAndPath, host).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private String status() throws IOException {
    return request("GET /status.json", "localhost");
  }

  @Test
  void thePageShowsEverythingAsTextAndNoSecret() throws Exception {
    erp.execute(
        "CREATE TABLE \"<b>\" (id TEXT PRIMARY KEY, item TEXT)",
        "INSERT INTO \"<b>\" VALUES ('1', 'nail'), ('" + ODD + "', 'screw')");
    dwh.execute("CREATE TABLE \"<b>\" (id TEXT PRIMARY KEY, item TEXT CHECK (length(item) < 5))");
    write(
        """
          away: {url: "jdbc:sqlite:%4$s/${KEY}/a.db", password: "${KEY}"}
        monitor: %1$s
        pipelines:
          "%2$s":
            from: erp
            to: dwh
            tables: <b>
            continueOnErrors: 1
            probe: {rule: max, table: <b>, column: id}
          lost: {from: away, to: dwh, tables: a}
        nodes:
          HQ:
            database: erp
            tables: {orders: down}
            listen: %3$s
            url: http://localhost:%3$s/
            children:
              NZ: {key: "${KEY}", description: "%2$s"}
        """
            .formatted(port, ODD, freePort(), folder));
    start("run");
    until(() -> status().matches("(?s).*\"throughput\":\\[(0,)*1[],].*Database away.*HQ.NZ.*"));

    Document page = Chromium.render("http://127.0.0.1:" + port + "/", folder);

    assertThat(page.select("#pipelines strong").eachText()).containsExactly(ODD, "lost");
    assertThat(page.select("#pipelines tbody tr").first().select("td").eachText().subList(1, 3))
        .containsExactly("waiting", "1");
    assertThat(page.select("#pipelines").text()).contains("unavailable", "Database away: Cannot");
    assertThat(page.select("#throughput rect").eachText()).containsExactly(ODD + ": 0.5 a second");
    assertThat(page.select("#probes td").eachText()).startsWith(ODD, "healthy", ODD);
    assertThat(page.select("#rejects td").eachText()).startsWith(ODD, "<b>", "id=" + ODD);
    assertThat(page.select("#nodes tbody tr").eachText())
        .startsWith("HQ – –", "└ NZ " + ODD + " 0 never");
    assertThat(page.select("#verdict").text()).isEqualTo("2 need attention");
    assertThat(page.select("section[hidden]").eachAttr("id")).containsExactly("receivers");
    assertThat(page.select("img, b, form, button, input")).isEmpty();
    assertThat(page.text() + status()).doesNotContain(environment.get("KEY"), "jdbc:", "screw");
  }

  @Test
  void itOnlyReadsAndOnLoopbackAnswersNoOtherSitesName() throws IOException {
    write(SALES + "monitor: " + port);
    start("run");
    until(() -> request("GET /", "127.0.0.1:" + port).startsWith("HTTP/1.1 200"));

    assertThat(request("HEAD /", "[::1]")).containsIgnoringCase("policy: default-src 'self'");
    assertThat(request("POST /status.json", "localhost")).startsWith("HTTP/1.1 405");
    assertThat(request("GET /Monitor.class", "localhost")).startsWith("HTTP/1.1 404");
    assertThat(request("GET /status.json", "localhost.example.com")).startsWith("HTTP/1.1 403");
    assertThat(agentElsewhere("run").exits(1).err()).contains("The monitor cannot listen on");
  }
}
