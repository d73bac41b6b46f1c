package dev.driftless.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a dump into statements that JDBC can run, doing what the command-line clients do for
 * {@code DELIMITER} and {@code COPY FROM stdin}. Comments before a statement are dropped, except
 * MySQL's version comments, which are code.
 */
final class SqlScript {
  private static final Pattern DELIMITER = Pattern.compile("DELIMITER +(\\S+)");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([A-Za-z_]\\w*)?\\$");
  private static final Pattern COPY = Pattern.compile("COPY (.+) FROM stdin");

  private final String text;
  private final boolean mysql;
  private final boolean postgresql;
  private final List<String> statements = new ArrayList<>();
  private String delimiter = ";";
  private int at;

  private SqlScript(String text, Engine engine) {
    this.text = text;
    this.mysql = engine == Engine.MYSQL || engine == Engine.MARIADB;
    this.postgresql = engine == Engine.POSTGRESQL;
  }

  static List<String> split(String text, Engine engine) {
    SqlScript script = new SqlScript(text, engine);
    while (script.at < text.length()) {
      if (Character.isWhitespace(text.charAt(script.at))) {
        script.at++;
      } else if (!script.skipComment() && !script.readDelimiter()) {
        script.readStatement();
      }
    }
    return script.statements;
  }

  private boolean readDelimiter() {
    Matcher command = here(DELIMITER);
    if (!mysql || !command.lookingAt()) {
      return false;
    }
    delimiter = command.group(1);
    at = command.end();
    return true;
  }

  private void readStatement() {
    int start = at;
    while (at < text.length() && !sees(delimiter)) {
      if (!skipComment() && !skipQuoted()) {
        at++;
      }
    }
    String sql = text.substring(start, at).strip();
    at += delimiter.length();
    Matcher copy = COPY.matcher(sql);
    if (postgresql && copy.matches()) {
      int rows = at;
      skipPast("\n\\.");
      // The first line is the rest of the statement's, and the last is the end mark.
      List<String> lines = text.substring(rows, at).lines().toList();
      statements.addAll(CopyRows.asInserts(copy.group(1), lines.subList(1, lines.size() - 1)));
    } else if (!sql.isEmpty()) {
      statements.add(sql);
    }
  }

  private boolean skipComment() {
    if (seesDashComment() || (mysql && sees("#"))) {
      int end = text.indexOf('\n', at);
      at = end < 0 ? text.length() : end;
      return true;
    }
    if (sees("/*") && !(mysql && sees("/*!"))) {
      at += 2;
      skipPast("*/");
      return true;
    }
    return false;
  }

  /** To MySQL, {@code 1--1} is a subtraction. */
  private boolean seesDashComment() {
    return sees("--")
        && (!mysql || at + 2 == text.length() || Character.isWhitespace(text.charAt(at + 2)));
  }

  private boolean skipQuoted() {
    char quote = text.charAt(at);
    if (postgresql && quote == '$') {
      Matcher tag = here(DOLLAR_QUOTE);
      if (!tag.lookingAt()) {
        return false;
      }
      at = tag.end();
      skipPast(tag.group());
      return true;
    }
    if (quote != '\'' && quote != '"' && quote != '`') {
      return false;
    }
    // A doubled quote needs no care: it reads as two strings side by side.
    boolean escapes = mysql && quote != '`';
    at++;
    while (at < text.length() && text.charAt(at) != quote) {
      at += escapes && text.charAt(at) == '\\' ? 2 : 1;
    }
    skipPast(String.valueOf(quote));
    return true;
  }

  private void skipPast(String end) {
    int found = text.indexOf(end, at);
    if (found < 0) {
      throw new IllegalArgumentException("The script ends before a closing " + end.strip());
    }
    at = found + end.length();
  }

  private boolean sees(String token) {
    return text.startsWith(token, at);
  }

  private Matcher here(Pattern pattern) {
    return pattern.matcher(text).region(at, text.length());
  }
}
