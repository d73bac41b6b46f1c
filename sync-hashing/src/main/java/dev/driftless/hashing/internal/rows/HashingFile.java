package dev.driftless.hashing.internal.rows;

import dev.driftless.core.internal.Names;
import dev.driftless.jdbc.internal.read.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** A JSON hashing file. A key that is null or empty has its default. */
public final class HashingFile {
  private static final String ALGORITHM = "Algorithm";
  private static final String BASE = "BaseEntity";
  private static final String ENTITIES = "LyncEntities";
  private static final String ATTRIBUTES = "Attributes";
  private static final String FILTER = "Filter";
  private static final List<String> FIELDS =
      List.of("FieldSourceHash", "FieldTargetHash", "FieldSyncHash");
  private static final List<String> KEYS =
      Stream.concat(Stream.of(ALGORITHM, BASE, ENTITIES, ATTRIBUTES, FILTER), FIELDS.stream())
          .toList();

  private static final int MAX_BYTES = 4 << 20;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .build();

  private final Map<String, List<String>> values = new HashMap<>();

  private HashingFile() {}

  public static HashingFile read(Path file) {
    HashingFile read = new HashingFile();
    try (InputStream in = Files.newInputStream(file);
        JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bounded(in))) {
      read.parse(parser);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the hashing file " + file + ": " + e, e);
    } catch (JacksonException e) {
      throw error(e.getLocation(), "It is not valid JSON. " + e.getOriginalMessage());
    }
    return read;
  }

  private static byte[] bounded(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new IllegalArgumentException("It may have at most 4 MiB");
    }
    return bytes;
  }

  private void parse(JsonParser parser) {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw error(parser.currentTokenLocation(), "It must be one JSON object, in { and }");
    }
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String given = parser.currentName();
      TokenStreamLocation place = parser.currentTokenLocation();
      String key =
          Names.match(KEYS, given.strip(), "key")
              .orElseThrow(
                  () ->
                      error(
                          place,
                          "No key is named " + given + ". There are: " + String.join(", ", KEYS)));
      List<String> texts = new ArrayList<>();
      if (parser.nextToken() == JsonToken.START_ARRAY
          && (key.equals(ENTITIES) || key.equals(ATTRIBUTES))) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          addText(parser, key, texts);
        }
      } else {
        addText(parser, key, texts);
      }
      if (values.put(key, texts) != null) {
        throw error(place, "The key " + key + " is there twice");
      }
    }
    if (parser.nextToken() != null) {
      throw error(parser.currentTokenLocation(), "There is more after the object's closing }");
    }
  }

  private static void addText(JsonParser parser, String key, List<String> texts) {
    if (parser.currentToken() == JsonToken.VALUE_STRING) {
      Optional.of(parser.getString().strip()).filter(text -> !text.isEmpty()).ifPresent(texts::add);
    } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
      throw error(
          parser.currentTokenLocation(), key + " takes text in quotes, not " + parser.getString());
    }
  }

  private static IllegalArgumentException error(
      @Nullable TokenStreamLocation place, String message) {
    return new IllegalArgumentException(
        place == null || place.getLineNr() < 1 || place.getColumnNr() < 1
            ? message
            : "Line " + place.getLineNr() + ", column " + place.getColumnNr() + ": " + message);
  }

  private List<String> all(String key) {
    return values.getOrDefault(key, List.of());
  }

  private Optional<String> one(String key) {
    return all(key).stream().findFirst();
  }

  public Definition definition(Function<String, Source> tables) {
    Source base =
        tables.apply(
            one(BASE)
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "It needs " + BASE + ", the name of a table")));
    Definition definition = Definition.of(base).withAttributes(all(ATTRIBUTES));
    for (Source table : all(ENTITIES).stream().distinct().map(tables).distinct().toList()) {
      definition = table.equals(base) ? definition : definition.withRelated(table, null);
    }
    definition = one(ALGORITHM).map(definition::withAlgorithm).orElse(definition);
    return one(FILTER).map(definition::withFilter).orElse(definition);
  }

  public boolean namesColumns() {
    return FIELDS.stream().anyMatch(key -> one(key).isPresent());
  }

  public HashColumns columns() {
    return new HashColumns(
        one(FIELDS.get(0)).orElse(HashColumns.DEFAULT.source()),
        one(FIELDS.get(1)).orElse(HashColumns.DEFAULT.target()),
        one(FIELDS.get(2)).orElse(HashColumns.DEFAULT.sync()));
  }
}
