package dev.driftless.cdc.internal.probe;

import dev.driftless.cdc.dialect.Syntax;
import java.util.regex.Pattern;

/** Checks the text of a custom probe. */
final class QueryText {
  private QueryText() {}

  /** The one query in a text, without the semicolons and comments after it. */
  static String single(String sql, Syntax syntax) {
    String text = sql.replaceFirst("^\ufeff", "");
    String bare =
        Pattern.compile("(" + syntax.comment() + ")|" + syntax.quote(), Pattern.DOTALL)
            .matcher(text)
            .replaceAll(
                found -> (found.group(1) != null ? " " : "'").repeat(found.group().length()))
            .replaceFirst("[;\\s]++$", "");
    // A second statement could end the read-only transaction.
    if (!bare.matches("(?is)[\\s(]*(SELECT|WITH)\\b[^;]*")) {
      throw new IllegalArgumentException(
          "A probe's query is one statement that starts with SELECT or WITH");
    }
    return text.substring(0, bare.length());
  }
}
