package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Takes a row's values out of the text that a destination gave for rejecting it. */
final class Redaction {
  private static final String EDGE_BEFORE = "(?<![\\p{L}\\p{N}_])";
  private static final String EDGE_AFTER = "(?![\\p{L}\\p{N}_])";

  // A short number is more often a limit, as in varchar(3), unless it is quoted or in a list.
  private static final String ITEM_BEFORE = "(?<=['\"-]|[= ]\\(|, )";
  private static final String ITEM_AFTER = "(?=['\",)-])";

  /** Databases cut long values short, so a start of this length is enough to know one by. */
  private static final int START = 16;

  private Redaction() {}

  static String of(Reject reject) {
    String text = reject.reason();
    TableSchema schema = reject.row().schema();
    // All values are looked for in the whole text, as one can be a part of another.
    BitSet hidden = new BitSet();
    for (int i = 0; i < schema.columns().size(); i++) {
      Field field = reject.row().field(i);
      if (!field.isNull() && !schema.key().contains(schema.columns().get(i).name())) {
        spellings(field, text).forEach(value -> find(value, text, hidden));
      }
    }
    StringBuilder shown = new StringBuilder();
    int from = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(from)) {
      shown.append(text, from, at).append("...");
      from = hidden.nextClearBit(at);
    }
    return shown.append(text, from, text.length()).toString().replaceAll("\\p{Cc}+", " ");
  }

  /** How databases write a value, as far as the reason can hold it. */
  private static List<String> spellings(Field field, String reason) {
    if (!field.kind().isText() && field.kind() != Kind.BINARY) {
      return List.of(Values.text(field));
    }
    int bytes = (int) Math.min(field.length(), 4L * (reason.length() + START + 1));
    String text = new String(field.data(), field.offset(), bytes, UTF_8);
    if (field.kind().isText()) {
      return reason.contains("''") ? List.of(text, text.replace("'", "''")) : List.of(text);
    }
    String hex = HexFormat.of().formatHex(field.data(), field.offset(), field.offset() + bytes);
    return List.of(text, hex, "\\x" + hex, hex.toUpperCase(Locale.ROOT));
  }

  private static void find(String value, String text, BitSet hidden) {
    if (value.length() > START) {
      findLong(value, text, hidden);
    } else if (!value.isEmpty()) {
      String pattern =
          value.length() > 3
              ? EDGE_BEFORE + Pattern.quote(value) + EDGE_AFTER
              : ITEM_BEFORE + Pattern.quote(value) + ITEM_AFTER;
      Pattern.compile(pattern).matcher(text).results().forEach(m -> hidden.set(m.start(), m.end()));
    }
  }

  private static void findLong(String value, String text, BitSet hidden) {
    String start = value.substring(0, START);
    int at = text.indexOf(start);
    while (at >= 0) {
      int end = at + START;
      while (end < text.length()
          && end - at < value.length()
          && text.charAt(end) == value.charAt(end - at)) {
        end++;
      }
      if (end - at < value.length()) {
        // The rest may be there in another spelling, up to the last quote.
        int quote = Math.max(text.lastIndexOf('\''), text.lastIndexOf('"'));
        end = quote >= end ? quote : text.length();
      }
      hidden.set(at, end);
      at = text.indexOf(start, end);
    }
  }
}
