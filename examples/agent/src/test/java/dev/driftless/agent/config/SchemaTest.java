package dev.driftless.agent.config;

import static java.util.stream.Collectors.flatMapping;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.driftless.agent.DocsTest;
import dev.driftless.replication.Flow;
import dev.driftless.transport.channel.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the published JSON Schema, the reader and the manual in step. */
class SchemaTest {
  private static final Path EVERYTHING = Path.of("src/test/resources/everything.yaml");

  private static Schema schema;
  private static JsonNode definitions;

  @BeforeAll
  static void readSchema() throws IOException {
    String text = Files.readString(Path.of("driftless.schema.json"));
    schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(text);
    definitions = JsonMapper.shared().readTree(text).get("$defs");
  }

  private static Stream<String> objections(String yaml) {
    Object plain =
        new Load(LoadSettings.builder().setSchema(new CoreSchema()).build()).loadFromString(yaml);
    return schema.validate(JsonMapper.shared().writeValueAsString(plain), InputFormat.JSON).stream()
        .map(Object::toString);
  }

  @Test
  void eachSectionHasTheReadersKeysAndNoOther() {
    assertThat(Form.values())
        .allSatisfy(
            form -> {
              JsonNode section = definitions.get(Spelling.of(form));
              assertThat(section.get("properties").propertyNames())
                  .containsExactlyInAnyOrderElementsOf(form.keys);
              assertThat(section.get("additionalProperties").asBoolean()).isFalse();
            });
  }

  @Test
  void eachChoiceHasTheReadersValues() {
    Map<String, Enum<?>[]> choices =
        Map.of(
            "strategy", Strategy.values(),
            "mode", Destination.Mode.values(),
            "unit", TablePlan.Unit.values(),
            "rule", ProbePlan.Rule.values(),
            "flow", Flow.values(),
            "winner", NodePlan.Winner.values());

    choices.forEach(
        (name, values) ->
            assertThat(
                    definitions.get(name).findValue("enum").valueStream().map(JsonNode::asString))
                .containsExactlyInAnyOrderElementsOf(Stream.of(values).map(Spelling::of).toList()));
  }

  @Test
  void aFileWithEveryKeyPassesBoth() throws IOException {
    YamlFile file = new YamlFile(EVERYTHING, Map.of("KEY", Key.generate()), new Secrets());
    file.read(Config::of);
    Map<Form, Set<String>> used =
        file.sections.stream()
            .collect(
                groupingBy(
                    section -> section.form,
                    flatMapping(section -> section.keys().stream(), toSet())));

    assertThat(Form.values())
        .allSatisfy(
            form -> assertThat(used.get(form)).containsExactlyInAnyOrderElementsOf(form.keys));
    assertThat(objections(Files.readString(EVERYTHING))).isEmpty();
  }

  @Test
  void theManualsFilesPassAndItNamesEveryKey() throws IOException {
    assertThat(DocsTest.files()).allSatisfy(yaml -> assertThat(objections(yaml)).isEmpty());
    String manual = Files.readString(DocsTest.MANUAL);
    assertThat(Stream.of(Form.values()).flatMap(form -> form.keys.stream()))
        .allSatisfy(key -> assertThat(manual).containsAnyOf("`" + key + "`", key + ":"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pipeline: {}",
        "databases: {a: {user: x}}",
        "pipelines: {p: {from: a, tables: t}}",
        "pipelines: {p: {from: a, to: {database: a, spool: s}, tables: t}}",
        "pipelines: {p: {from: a, to: a, tables: t, every: 5}}",
        "pipelines: {p: {from: a, to: a, tables: {t: {strategy: trigger}}}}",
        "pipelines: {p: {from: a, to: a, tables: [{t: {mask: {c: to-null}}}]}}",
        "pipelines: {p: {from: a, to: a, tables: {t: {masks: {c: hide}}}}}"
      })
  void theSchemaRefusesMistakes(String yaml) {
    assertThat(objections(yaml)).isNotEmpty();
  }
}
