package dev.driftless.jdbc.h2;

import dev.driftless.core.value.Misfit;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Arrays as text of the form <code>{1,"a b",NULL}</code>, since H2 cannot parse its own. */
final class H2Arrays {
  private static final Pattern PLAIN = Pattern.compile("[^\\s\",{}\\\\]+");
  private static final Pattern ELEMENT =
      Pattern.compile(
          "\\G(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|(" + PLAIN + "))(?:,(?!$)|$)", Pattern.DOTALL);

  private H2Arrays() {}

  static @Nullable String read(@Nullable Array array) throws SQLException {
    if (array == null) {
      return null;
    }
    StringJoiner text = new StringJoiner(",", "{", "}");
    try (ResultSet elements = array.getResultSet()) {
      while (elements.next()) {
        String element = elements.getString(2);
        if (element == null) {
          text.add("NULL");
        } else if (PLAIN.matcher(element).matches() && !element.equalsIgnoreCase("NULL")) {
          text.add(element);
        } else {
          text.add('"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
        }
      }
    }
    return text.toString();
  }

  static @Nullable String[] parse(String text) {
    List<@Nullable String> elements = new ArrayList<>();
    boolean braced = text.length() >= 2 && text.startsWith("{") && text.endsWith("}");
    String inner = braced ? text.substring(1, text.length() - 1) : "";
    Matcher element = ELEMENT.matcher(inner);
    int end = 0;
    for (; element.find(); end = element.end()) {
      String plain = element.group(2);
      elements.add(
          plain == null
              ? element.group(1).replaceAll("(?s)\\\\(.)", "$1")
              : plain.equals("NULL") ? null : plain);
    }
    if (!braced || end < inner.length()) {
      throw new Misfit(Misfit.BAD_VALUE, "the text is not an array of the form {1,2}");
    }
    return elements.toArray(String[]::new);
  }
}
