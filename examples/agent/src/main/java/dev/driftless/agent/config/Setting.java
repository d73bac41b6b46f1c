package dev.driftless.agent.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A value in the file, with its key and line. A mistake never quotes what could be a secret. */
record Setting(YamlFile file, String name, int line, Node node) {
  private static final Pattern PASTED_SPACE = Pattern.compile("(\\w+:|-)?\u00a0");
  private static final Pattern HARMLESS = Pattern.compile("[\\p{L}\\p{N}_ ./${}-]{1,100}");

  Mistake mistake(String message) {
    return file.mistake(line, message);
  }

  /** Calls the library, and puts what it refuses down to this line. */
  <T> T blame(Supplier<T> call) {
    try {
      return call.get();
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw mistake(String.valueOf(e.getMessage()));
    }
  }

  <T> T as(Function<String, T> parse) {
    String text = text();
    return blame(() -> parse.apply(text));
  }

  boolean isScalar() {
    return node instanceof ScalarNode;
  }

  private boolean isEmpty() {
    return node.getTag().equals(Tag.NULL);
  }

  /** The value with its variables filled in, spaces and all. It may be empty. */
  String exact() {
    if (!(node instanceof ScalarNode scalar)) {
      throw mistake(name + " needs a single value");
    }
    if (!scalar.getTag().getValue().startsWith(Tag.PREFIX)
        && !scalar.getTag().equals(Tag.ENV_TAG)) {
      throw mistake("Put a value in quotes if it starts with !");
    }
    if (scalar.isPlain() && PASTED_SPACE.matcher(scalar.getValue()).lookingAt()) {
      throw file.mistake(YamlFile.line(node.getStartMark()), YamlFile.NO_BREAK_SPACE);
    }
    return file.variables.fillIn(scalar.getValue(), this);
  }

  String text() {
    String text = exact().strip();
    if (text.isEmpty()) {
      throw mistake(name + " needs a value");
    }
    return text;
  }

  /** Text that no output may show. Nor may the last word of one such as {@code Bearer abc}. */
  String secret() {
    String text = text();
    file.secrets.add(text);
    file.secrets.add(text.substring(text.lastIndexOf(' ') + 1));
    return text;
  }

  String url() {
    String url = text();
    file.secrets.addUrl(url);
    return url;
  }

  /** A relative path starts at the file's folder. */
  Path path() {
    return as(text -> file.path.toAbsolutePath().resolveSibling(text));
  }

  boolean flag() {
    return List.of("true", "yes", "on")
        .contains(among(List.of("true", "false", "yes", "no", "on", "off"), "value of " + name));
  }

  <E extends Enum<E>> E choice(Class<E> type) {
    List<String> names = Stream.of(type.getEnumConstants()).map(Spelling::of).toList();
    return type.getEnumConstants()[names.indexOf(among(names, "value of " + name))];
  }

  private String among(Collection<String> valid, String what) {
    return Spelling.match(text(), valid).orElseThrow(() -> notAmong(valid, what));
  }

  Mistake notAmong(Collection<String> valid, String what) {
    String written = ((ScalarNode) node).getValue();
    return mistake(
        (HARMLESS.matcher(written).matches() ? "\"" + written + "\"" : "This")
            + " is no "
            + what
            + ". "
            + Spelling.advice(text(), valid));
  }

  /** The items of a list, or the one value. */
  List<Setting> items() {
    if (!(node instanceof SequenceNode list)) {
      return List.of(this);
    }
    if (list.getValue().isEmpty()) {
      throw mistake(name + " needs a value");
    }
    return list.getValue().stream()
        .map(item -> new Setting(file, name, YamlFile.line(item.getStartMark()), item))
        .toList();
  }

  String[] texts() {
    return items().stream().map(Setting::text).toArray(String[]::new);
  }

  /** The values of a mapping, each named by its key. */
  List<Setting> entries() {
    if (isEmpty()) {
      return List.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw mistake(
          name + " needs lines of the form \"name: value\", with a space after the colon");
    }
    List<Setting> entries = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (NodeTuple pair : mapping.getValue()) {
      int at = YamlFile.line(pair.getKeyNode().getStartMark());
      Setting entry =
          new Setting(
              file,
              new Setting(file, "A key", at, pair.getKeyNode()).text(),
              at,
              pair.getValueNode());
      if (!seen.add(entry.name)) {
        throw entry.mistake(entry.name + " is there twice");
      }
      entries.add(entry);
    }
    return entries;
  }

  /** This entry's key as a value, for a key that names a table or column. */
  Setting key() {
    return withValue(name.replace("${", "$${"), Tag.STR);
  }

  /** This value as a key with nothing under it, for a list of names. */
  Setting asKey() {
    return new Setting(file, text(), line, withValue("", Tag.NULL).node);
  }

  private Setting withValue(String value, Tag tag) {
    return new Setting(file, name, line, new ScalarNode(tag, value, ScalarStyle.PLAIN));
  }

  Section section(Form form) {
    return new Section(this, form, entries());
  }

  /** A section that may be written as the bare value of one of its keys. */
  Section section(Form form, String shortFor) {
    return isScalar()
        ? new Section(this, form, List.of(new Setting(file, shortFor, line, node)))
        : section(form);
  }
}
