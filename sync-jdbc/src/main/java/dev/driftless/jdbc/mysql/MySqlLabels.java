package dev.driftless.jdbc.mysql;

import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.Limit;
import dev.driftless.jdbc.dialect.TextLimits;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The labels of an ENUM or a SET, in which the catalog shows each four-byte character as "?". */
final class MySqlLabels {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");
  private static final Pattern FOUR_BYTES = Pattern.compile("[\\x{10000}-\\x{10ffff}]");

  private MySqlLabels() {}

  /** Whether the true labels may differ from those in the declaration. */
  static boolean mayBeHidden(String declaration) {
    return declaration.matches("(?s)(enum|set)\\(.*\\?.* COLLATE (utf8mb4|utf16|utf32)\\w*");
  }

  /**
   * Text that the column gives back as it is.
   *
   * @param same whether the source's column has this declaration too
   */
  static Limit limit(String declaration, boolean same) {
    List<String> labels =
        TextLimits.labels(declaration).stream().map(MySqlLabels::unescaped).toList();
    boolean set = declaration.startsWith("set");
    Predicate<String> listed =
        set ? text -> areInOrder(text, labels) : Set.copyOf(labels)::contains;
    // The older collations take all four-byte characters for one, so the server cannot be the
    // judge.
    boolean serverJudges =
        same
            && mayBeHidden(declaration)
            && declaration.matches("(?s).*_(bin|(0900|520|uca1400)\\w*)");
    return Limit.of(
        value ->
            listed.test(
                serverJudges
                    ? FOUR_BYTES.matcher(Values.text(value)).replaceAll("?")
                    : Values.text(value)),
        Misfit.BAD_VALUE,
        set
            ? "the text is not a list of the column's labels in their order"
            : "the text is not one of the column's labels");
  }

  /** A SET gives its members back once each, in the order of its declaration. */
  private static boolean areInOrder(String text, List<String> labels) {
    int next = 0;
    for (String member : text.split(",", -1)) {
      int at = labels.subList(next, labels.size()).indexOf(member);
      if (at < 0) {
        return text.isEmpty();
      }
      next += at + 1;
    }
    return true;
  }

  private static String unescaped(String label) {
    return ESCAPE
        .matcher(label)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    Map.of("n", "\n", "r", "\r", "0", "\0")
                        .getOrDefault(escape.group(1), escape.group(1))));
  }
}
