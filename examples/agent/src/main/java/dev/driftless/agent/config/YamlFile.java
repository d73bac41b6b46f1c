package dev.driftless.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** One YAML file while it is read. Its values stay text, so {@code 007} and {@code no} are kept. */
final class YamlFile {
  static final String NO_BREAK_SPACE = "Replace the no-break spaces with plain ones";
  private static final int MOST_CHARACTERS = 16 << 20;

  final Path path;
  final Variables variables;
  final Secrets secrets;
  final List<Section> sections = new ArrayList<>();

  YamlFile(Path path, Map<String, String> environment, Secrets secrets) {
    this.path = path;
    this.variables = new Variables(environment);
    this.secrets = secrets;
  }

  /** Hands the file to a reader, and refuses any key that the reader has not asked for. */
  <T> T read(Function<Section, T> reader) {
    Node root = compose().orElseThrow(() -> mistake(1, "The file is empty"));
    T result = reader.apply(new Setting(this, "The file", 1, root).section(Form.FILE));
    sections.forEach(Section::refuseUnread);
    return result;
  }

  private Optional<Node> compose() {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(MOST_CHARACTERS)
            .setMaxAliasesForCollections(10_000)
            .build();
    try (InputStream in = Files.newInputStream(path)) {
      try {
        return new Compose(settings).composeInputStream(in);
      } catch (MarkedYamlEngineException e) {
        throw syntax(e);
      }
    } catch (NoSuchFileException e) {
      throw new Mistake(path + ": There is no such file. Name yours with --config");
    } catch (IOException e) {
      throw new Mistake(path + ": It cannot be read: " + e);
    } catch (YamlEngineException e) {
      throw new Mistake(
          path
              + ": "
              + (e.getCause() instanceof CharacterCodingException
                  ? "It is not UTF-8. Save it in that encoding"
                  : e.getMessage()));
    } catch (StackOverflowError e) {
      throw new Mistake(path + ": It is nested too deeply");
    }
  }

  /** The parser's own message quotes the line, which can hold a password. */
  private Mistake syntax(MarkedYamlEngineException e) throws IOException {
    boolean unfinished = String.valueOf(e.getContext()).startsWith("while scanning");
    Optional<Mark> mark =
        unfinished ? e.getContextMark().or(e::getProblemMark) : e.getProblemMark();
    int line = line(mark);
    String text =
        new String(Files.readAllBytes(path), UTF_8).lines().skip(line - 1L).findFirst().orElse("");
    String advice;
    if (text.contains("\t")) {
      advice = "Use spaces, not tabs";
    } else if (text.contains("\u00a0")) {
      advice = NO_BREAK_SPACE;
    } else if (text.matches("[^#]*?[{\\[][^#]*\\$\\{.*")) {
      advice = "Inside { } or [ ], put ${...} in quotes";
    } else if (e.getProblem().contains("another document")) {
      advice = "Remove the ---, as the file is one document";
    } else {
      advice =
          "Check the indentation and the colon, and put a value in quotes if it starts with"
              + " * & ! % @ or holds \": \"";
    }
    return mistake(line, "This is not valid YAML. " + advice);
  }

  static int line(Optional<Mark> mark) {
    return mark.map(at -> at.getLine() + 1).orElse(1);
  }

  Mistake mistake(int line, String message) {
    return new Mistake(path + ":" + line + ": " + message);
  }
}
