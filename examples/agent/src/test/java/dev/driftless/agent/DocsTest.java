package dev.driftless.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Reads each file of the manual as it stands, and then runs it on databases and ports of its own.
 */
public class DocsTest extends AgentFixture {
  public static final Path MANUAL = Path.of("../../docs/agent.md");

  public static List<String> files() throws IOException {
    return Pattern.compile("```yaml\\R(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(MANUAL))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  @Override
  Engine engine() {
    return Engine.H2;
  }

  @ParameterizedTest(name = "file {index}")
  @MethodSource("files")
  void theFileIsReadAndDeliversItsTables(String yaml) throws IOException {
    Stream.of("ERP_PASSWORD", "DWH_PASSWORD", "MASK_KEY", "NORTH_KEY", "NZ_KEY")
        .forEach(name -> environment.put(name, environment.get("KEY")));
    erp.execute(
        "ALTER TABLE orders ADD updated_at TIMESTAMP",
        "CREATE TABLE order_lines (id INT PRIMARY KEY)",
        "CREATE TABLE customers (id INT PRIMARY KEY, email VARCHAR(40), born DATE, password VARCHAR(9), country CHAR(2))",
        "INSERT INTO customers VALUES (1, 'north@example.com', DATE '1980-05-17', 'secret', 'NZ')");
    if (yaml.startsWith("databases:")) {
      Files.writeString(file(), yaml);
    } else {
      write(yaml);
    }
    agent("check").exits(0);

    int port = freePort();
    write(
        yaml.replaceFirst("(?s)^databases:.*?\\R\\R", "")
            .replaceAll("(listen|monitor): \\S+", "$1: " + port)
            .replaceAll("https://\\S+", "http://localhost:" + port + "/")
            .replace("delay: 5s", "delay: 50ms"));
    Started run = start("run");

    until(() -> dwh.count("orders") == 2);
    if (yaml.contains("masks:")) {
      until(() -> dwh.count("CUSTOMERS") == 1);
      assertThat(dwh.query("SELECT * FROM customers").toString())
          .matches("\\[\\[1, [0-9a-f]{64}, 1980-01-01, NZ]]");
    }
    run.stop().exits(0);
  }
}
