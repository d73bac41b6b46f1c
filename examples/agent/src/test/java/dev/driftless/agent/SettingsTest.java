package dev.driftless.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What the file's settings do to the rows. */
class SettingsTest extends AgentFixture {
  @Test
  void eachTableGoesByItsOwnStrategy() throws IOException {
    List<String> tables = List.of("queued", "loaded", "replaced", "marked", "hashed", "filed");
    for (String table : tables) {
      erp.execute(
          ORDERS.replace("orders", table), "INSERT INTO " + table + " SELECT * FROM orders");
    }
    Files.writeString(folder.resolve("filed.json"), "{\"BaseEntity\": \"filed\"}");
    write(
        SALES.replace("    tables: [orders]\n", "")
            + """
                  allTables: true
                  tables:
                    Loaded: {strategy: full-load}
                    replaced: {strategy: replace}
                    marked: {strategy: watermark, watermark: id}
                    hashed: {strategy: row-hashes, attributes: id}
                    filed: {strategy: row-hashes, hashingFile: filed.json}
              """);
    agent("run", "--once").exits(0);
    for (String table : tables) {
      erp.execute("DELETE FROM " + table + " WHERE id = 1", "UPDATE " + table + " SET item = 'x'");
    }

    Result second = agent("run", "--once", "--json").exits(0);

    assertThat(second.json().get("pipelines").valueStream().map(one -> one.get("name").asString()))
        .containsExactly(
            "sales",
            "sales/full-load",
            "sales/replace",
            "sales/marked",
            "sales/hashed",
            "sales/filed");
    assertThat(tables)
        .map(table -> table + dwh.query("SELECT item FROM " + table + " ORDER BY id"))
        .containsExactly(
            "queued[[x]]",
            "loaded[[nail], [x]]",
            "replaced[[x]]",
            "marked[[nail], [x]]",
            "hashed[[screw]]",
            "filed[[x]]");
  }

  @Test
  void rulesAndMasksShapeTheRows() {
    erp.execute(
        "CREATE TABLE people (id INT PRIMARY KEY, name TEXT, pay INT, phone TEXT, pin TEXT)",
        "INSERT INTO people VALUES (1, 'North', 1234, '555', '0000'), (2, 'South', 1, '', '')");
    write(
        SALES.replace("[orders]", "")
            + """
                    PEOPLE:
                      where: id = 1
                      exclude: pin
                      renameTo: staff
                      renameColumns: {pay: salary}
                      masks: {name: {keyedHash: "${KEY}"}, Pay: {roundTo: 100}, phone: to-null}
                    big:
                      strategy: full-load
                      query: SELECT id, item FROM orders WHERE id > 1
                      identifiedBy: id
                      select: id
              """);

    agent("run", "--once").exits(0);

    assertThat(dwh.query("SELECT * FROM staff").toString())
        .matches("\\[\\[1, [0-9a-f]{64}, 1200, null]]");
    assertThat(dwh.query("SELECT salary FROM staff")).hasSize(1);
    assertThat(dwh.query("SELECT * FROM big")).hasToString("[[2]]");
    agent("verify").exits(0);
  }

  @Test
  void aSpoolCarriesRowsFromOnePipelineToTheNext() {
    write(
        """
        pipelines:
          fill: {from: erp, to: {spool: spool}, state: {folder: state}, tables: orders}
          drain: {from: {spool: spool}, to: {database: dwh, createMissingTables: yes}}
        """);

    agent("run", "--once").exits(0);

    assertThat(orders(dwh)).isEqualTo(orders(erp));
    assertThat(folder.resolve("spool")).isDirectory();
    agent("verify").exits(0);
  }

  @Test
  void anApiGetsItsHeadersAndPagesAndCannotMakeUsShowItsToken() throws IOException {
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer api =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    api.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String token = exchange.getRequestHeaders().getFirst("Authorization");
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            requests.add(token + " " + body);
            exchange.sendResponseHeaders(body.contains("screw") ? 422 : 200, 0);
            exchange.getResponseBody().write(("Not even with " + token).getBytes(UTF_8));
          }
        });
    api.start();
    String token = environment.get("KEY");
    write(
        """
        pipelines:
          post:
            from: erp
            to:
              api: http://localhost:%s/in
              headers:
                Authorization: Bearer ${KEY}
            state: {database: dwh}
            pageRows: 1
            continueOnErrors: 1
            tables: orders
        """
            .formatted(api.getAddress().getPort()));
    try {
      Result run = agent("run", "--once").exits(3);

      assertThat(requests).hasSize(2).allMatch(request -> request.startsWith("Bearer " + token));
      assertThat(List.of(run, agent("rejects", "list"), agent("rejects", "list", "--json")))
          .allSatisfy(result -> assertThat(result.out()).contains("id=2").doesNotContain(token));
    } finally {
      api.stop(0);
    }
  }
}
