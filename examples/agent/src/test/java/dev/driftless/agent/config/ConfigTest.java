package dev.driftless.agent.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
  private static final String CLEAN =
      """
      databases:
        erp:
          url: jdbc:sqlite:erp.db
          password: ${PASSWORD}
      pipelines:
        sales:
          from: erp
          to: erp
          pageRows: 10
          tables:
            orders:
            items:
              strategy: row-hashes
              every: 5m
      """;

  @TempDir Path folder;
  private final Secrets secrets = new Secrets();

  private Config read(Path file) {
    return Config.read(file, Map.of("PASSWORD", "p$1\\{ss}: #'word", "EMPTY", ""), secrets);
  }

  private Config read(String yaml) throws IOException {
    return read(Files.writeString(folder.resolve("a.yaml"), yaml));
  }

  private static void assertClean(Config config) {
    assertThat(config.pipelines())
        .map(plan -> plan.name() + " " + plan.strategy() + " " + plan.tables() + " " + plan.to())
        .containsExactly("sales trigger-queue [orders] erp", "sales/items row-hashes [items] erp");
  }

  @Test
  void aFileAsPeopleSaveOrTypeItMeansTheSame() throws IOException {
    assertClean(read(CLEAN));
    assertClean(read("\ufeff---\n" + CLEAN.replace("\n", "  \r\n\r\n")));
    assertClean(read(Files.writeString(folder.resolve("wide.yaml"), CLEAN, UTF_16)));
    assertClean(
        read(
            CLEAN
                .replace("pipelines", "PIPELINES")
                .replace("pageRows: 10", "page_rows: 10_000")
                .replace("to: erp", "To: ERP")
                .replace("row-hashes", "RowHashes")
                .replace("5m", "5 Minutes")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          pageRows | pageRwos | 9: "pageRwos" is no key of a pipeline. Did you mean "pageRows"?
          pipelines | pipeline | 5: "pipeline" is no key of a file. Did you mean "pipelines"?
          from: erp | from: epr | 7: "epr" is no database of this file. Did you mean "erp"?
          row-hashes | hashes | 13: "hashes" is no value of strategy. Did you mean "row-hashes"?
          row-hashes | magic | 13: "magic" is no value of strategy. Choose from: trigger-queue, change-tracking,
          PASSWORD | PASWORD | 4: The environment variable PASWORD is not set. Did you mean PASSWORD?
          PASSWORD} | PASSWORD | 4: Write a variable as
          pageRows: 10 | pageRows: ${EMPTY} | 9: pageRows needs a value
          pageRows: 10 | pageRows: 10,000 | 9: pageRows needs a whole number
          pageRows: 10 | pageRows: 99999999999999999999 | 9: pageRows is too large
          pageRows: 10 | pageRows: 0 | 9: pageRows must be at least 1
          pageRows: 10 | FROM: erp | 9: from is there twice
          pageRows: 10 | state: {folder: a} | 9: state has no effect with the other settings of sales
          pageRows: 10 | keepDeleted: maybe | 9: "maybe" is no value of keepDeleted
          to: erp | to: {spool: a} | 6: sales needs state
          to: erp | to: {database: erp, spool: a} | 8: Give database or spool, not both
          to: erp | keepDeleted: no | 6: sales needs to
          to: erp | to: {database: ${A}} | 8: This is not valid YAML. Inside { } or [ ], put ${...} in quotes
          to: erp | to: "erp | 8: This is not valid YAML
          to: erp | to:erp | 8: This is not valid YAML
          to: erp | to:\u00a0erp | 8: This is not valid YAML. Replace the no-break spaces
          every: 5m | \u00a0every: 5m | 14: Replace the no-break spaces
          orders: | items: | 12: items is there twice
          every: 5m | every: 5 | 14: every needs a whole number with a unit
          every: 5m | cron: 0 12 * | 14: The cron expression "0 12 *" has 3 fields
          every: 5m | lookBack: 5m | 14: lookBack has no effect with the other settings of items
          every: 5m | masks: {email: } | 14: email needs a value
          every: 5m | masks: {email: hide} | 14: A mask is to-null, or
          every: 5m | masks: {email: {keyedHash: short}} | 14: The key of a keyed hash needs at least 16 bytes
          every: 5m | probe: {query: x, between: 1:00-2:00, zone: Europe/Berlim} | 14: "Europe/Berlim" is no time zone. Did you mean "Europe/Berlin"?
          row-hashes | watermark | 12: items needs watermark
          """)
  void aMistakeIsShownByItsLine(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(CLEAN.replace(right, wrong)))
        .isInstanceOf(Mistake.class)
        .hasMessageStartingWith(folder.resolve("a.yaml") + ":" + message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "databases: {a: {url: x, password: *hunter2}}",
        "databases: {a: {url: x, password: !hunter2 }}",
        "databases: {a: {url: x, password: \"hunter2}}",
        "databases: {a: {url: x, password: abc,hunter2}}",
        "databases: {a: {url: x, password:hunter2}}",
        "databases: {a: {url: x, password: [hunter2]}}",
        "pipelines: {p: {from: 'jdbc:h2:a;PASSWORD=hunter2'}}",
        "{databases: {a: x}, pipelines: {p: {from: a, to: {api: 'http://a/hunter2 b'}}}}",
        "{databases: {a: x}, pipelines: {p: {from: a, to: {receiver: 'http://a', key: hunter2}}}}"
      })
  void noMistakeQuotesASecret(String yaml) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(Mistake.class)
        .hasMessageContaining("a.yaml:1: ")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aFileThatIsNoneSaysWhy() throws IOException {
    Path latin = Files.writeString(folder.resolve("latin.yaml"), "# Müller\n" + CLEAN, ISO_8859_1);

    assertThatThrownBy(() -> read(latin)).hasMessageContaining("It is not UTF-8");
    assertThatThrownBy(() -> read(folder.resolve("none"))).hasMessageContaining("no such file");
    assertThatThrownBy(() -> read(folder)).isInstanceOf(Mistake.class);
    assertThatThrownBy(() -> read("# nothing\n")).hasMessageContaining("The file is empty");
    assertThatThrownBy(() -> read(CLEAN + "---\n" + CLEAN)).hasMessageContaining("one document");
    assertThatThrownBy(() -> read(CLEAN.replace("    to", "\tto")))
        .hasMessageContaining(":8: This is not valid YAML. Use spaces, not tabs");
    assertThatThrownBy(() -> read("- ".repeat(30_000) + "a")).isInstanceOf(Mistake.class);
  }

  @Test
  void valuesStayAsTheyAreWrittenAndVariablesAreFilledInOnce() throws IOException {
    Config config =
        read(
            CLEAN.replace(
                "orders:",
                "007:\n      no:\n      ${PASSWORD}:\n      a${UNSET:-b}${EMPTY:-c}:\n      $${d}:"));

    assertThat(config.pipelines().get(0).tables())
        .containsExactly("007", "no", "p$1\\{ss}: #'word", "abc", "${d}");
  }

  @Test
  void anotherEnvironmentDiffersWhereItGivesAVariableOfTheFileAnotherValue() throws IOException {
    Variables variables = read(CLEAN.replace("erp.db", "${TENANT:-a}.db")).variables();

    assertThat(variables.differIn(Map.of("UNUSED", "x"))).isFalse();
    assertThat(variables.differIn(Map.of("PASSWORD", "x"))).isTrue();
    assertThat(variables.differIn(Map.of("TENANT", "b"))).isTrue();
    assertThat(read(CLEAN.replace("erp.db", "${PASSWORD:-a}")).variables().differIn(Map.of()))
        .isTrue();
  }

  @Test
  void aPortAloneIsOnLoopback() throws IOException {
    assertThat(read("monitor: 80").monitor().orElseThrow().getAddress().isLoopbackAddress())
        .isTrue();
    assertThat(read("monitor: 0.0.0.0:80").monitor().orElseThrow().getAddress().isAnyLocalAddress())
        .isTrue();
    assertThat(read(CLEAN).monitor()).isEmpty();
  }

  @Test
  void secretsAreHiddenWhereverTheyWereGiven() throws IOException {
    read(
        """
        databases:
          a: {url: "jdbc:postgresql://host/a?password=in-the-url&ssl=true", password: sa}
        pipelines:
          p:
            from: a
            to: {api: "http://host/", headers: {Authorization: Bearer t0ken-t0ken}}
            state: {folder: state}
            tables: t
        """);

    assertThat(secrets.hide("sales: sa, in-the-url, xt0ken-t0kenx"))
        .isEqualTo("sales: ***, ***, x***x");
  }
}
