package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import java.util.regex.Pattern;

/** Takes a row's values out of the text that a destination gave for rejecting it. */
final class Redaction {
  private static final String EDGE_BEFORE = "(?<![\\p{L}\\p{N}_])";
  private static final String EDGE_AFTER = "(?![\\p{L}\\p{N}_])";

  /** Databases cut long values short, so a start of this length is enough to know one by. */
  private static final int START = 16;

  private Redaction() {}

  static String of(Reject reject) {
    String text = reject.reason();
    TableSchema schema = reject.row().schema();
    for (int i = 0; i < schema.columns().size(); i++) {
      Field field = reject.row().field(i);
      if (field.isNull() || schema.key().contains(schema.columns().get(i).name())) {
        continue;
      }
      String value =
          field.kind().isText() || field.kind() == Kind.BINARY
              ? new String(
                  field.data(), field.offset(), Math.min(field.length(), 4 * START + 4), UTF_8)
              : Values.text(field);
      // A short number is more often a limit in the message, and such a value is always quoted.
      String pattern =
          value.length() > START
              ? Pattern.quote(value.substring(0, START)) + "(?s:.*(?=['\"])|.*)"
              : value.length() > 3
                  ? EDGE_BEFORE + Pattern.quote(value) + EDGE_AFTER
                  : "(?<=['\"-])" + Pattern.quote(value) + "(?=['\"-])";
      text = value.isEmpty() ? text : text.replaceAll(pattern, "...");
    }
    return text.replaceAll("\\p{Cc}+", " ");
  }
}
