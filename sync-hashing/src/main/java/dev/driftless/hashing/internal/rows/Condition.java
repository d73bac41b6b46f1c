package dev.driftless.hashing.internal.rows;

import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Names;
import dev.driftless.jdbc.dialect.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One part of a user's SQL condition, between its outermost ANDs. Each column that it names is
 * spelled exactly and with its table, so that letter case does not matter and a join leaves no
 * doubt.
 *
 * @param tables the names of those that it is about
 * @param columns the exact names of the columns that it is about
 */
record Condition(String sql, Set<String> tables, Set<String> columns) {
  private static final Pattern TOKEN =
      Pattern.compile(
          "'[^']*+'|\"[^\"]*+\"(?:\"[^\"]*+\")*+|`[^`]*+`|\\[[\\p{L}_][^\\]\\[]*+]|--[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z)|[\\p{L}\\p{N}_$]++|::|\\s++|.",
          Pattern.DOTALL);

  /** Each level takes some of the stack here, and far more in a database that shares it. */
  private static final int MAX_DEPTH = 100;

  /** Words that are no column where they stand alone, whatever the tables have. */
  private static final Set<String> KEYWORDS =
      Set.of(
          "and",
          "or",
          "not",
          "is",
          "null",
          "in",
          "like",
          "between",
          "case",
          "when",
          "then",
          "else",
          "end",
          "true",
          "false",
          "as",
          "from",
          "interval",
          "escape");

  /** Splits a condition about some tables, of which the first has any column that several have. */
  static List<Condition> split(String text, List<TableSchema> tables, Dialect dialect) {
    if (text.indexOf(0) >= 0) {
      throw new IllegalArgumentException("A filter or join cannot hold a NUL character");
    }
    List<Token> tokens = new ArrayList<>();
    String gap = "";
    for (String piece :
        TOKEN.matcher(text).results().map(java.util.regex.MatchResult::group).toList()) {
      if (piece.startsWith("/*") && !piece.substring(2).endsWith("*/")) {
        throw new IllegalArgumentException("A comment in a filter or join has no end");
      } else if (piece.matches("[\\s\\p{Z}]+")
          || piece.startsWith("--")
          || piece.startsWith("/*")) {
        gap = " ";
      } else {
        tokens.add(new Token(gap, piece));
        gap = "";
      }
    }
    List<List<Token>> parts = new ArrayList<>();
    requireShallow(tokens);
    split(tokens, parts);
    return parts.stream()
        .filter(part -> !part.isEmpty())
        .map(part -> resolve(part, tables, dialect))
        .toList();
  }

  private record Token(String gap, String text) {
    static final Token NONE = new Token("", "");

    boolean is(String word) {
      return text.equalsIgnoreCase(word);
    }

    int nesting() {
      return is("(") || is("case") ? 1 : is(")") || is("end") ? -1 : 0;
    }

    boolean isQuotedName() {
      return text.length() > 2 && "\"`[".indexOf(text.charAt(0)) >= 0;
    }

    boolean isName() {
      return isQuotedName()
          || (text.matches("[\\p{L}_].*") && !KEYWORDS.contains(text.toLowerCase(Locale.ROOT)));
    }

    String name() {
      return isQuotedName() ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text;
    }
  }

  private static void requireShallow(List<Token> tokens) {
    int depth = 0;
    for (Token token : tokens) {
      depth = Math.max(0, depth + token.nesting());
      if (depth > MAX_DEPTH) {
        throw new IllegalArgumentException("A filter or join nests at most " + MAX_DEPTH + " deep");
      }
    }
  }

  private static void split(List<Token> tokens, List<List<Token>> parts) {
    List<Integer> ands = new ArrayList<>();
    boolean enclosed = tokens.size() > 2 && tokens.get(0).is("(") && !tokens.get(1).is("select");
    boolean inBetween = false;
    for (int i = 0, depth = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      depth += token.nesting();
      if (depth > 0) {
        continue;
      }
      enclosed &= i == tokens.size() - 1;
      if (token.is("or") || token.is("xor") || token.is("|")) {
        parts.add(tokens);
        return;
      } else if (token.is("and") && !inBetween) {
        ands.add(i);
      } else if (token.is("and") || token.is("between")) {
        inBetween = !inBetween;
      }
    }
    if (enclosed) {
      split(tokens.subList(1, tokens.size() - 1), parts);
    } else if (ands.isEmpty()) {
      parts.add(tokens);
    } else {
      ands.add(tokens.size());
      for (int i = 0; i < ands.size(); i++) {
        split(tokens.subList(i == 0 ? 0 : ands.get(i - 1) + 1, ands.get(i)), parts);
      }
    }
  }

  /** A subquery has names of its own, so there only those with a table of the hashset are taken. */
  private static Condition resolve(List<Token> tokens, List<TableSchema> tables, Dialect dialect) {
    boolean subquery = tokens.stream().anyMatch(token -> token.is("select"));
    IntFunction<Token> at = i -> i >= 0 && i < tokens.size() ? tokens.get(i) : Token.NONE;
    List<String> tableNames = tables.stream().map(table -> table.name()).toList();
    StringBuilder sql = new StringBuilder();
    Condition found = new Condition("", new LinkedHashSet<>(), new LinkedHashSet<>());
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      sql.append(token.gap());
      boolean starts =
          token.isName() && Stream.of(".", "::", "as", "collate").noneMatch(at.apply(i - 1)::is);
      TableSchema table = null;
      if (starts
          && at.apply(i + 1).is(".")
          && !at.apply(i + 3).is("(")
          && !at.apply(i + 3).is(".")) {
        if (!subquery || Names.match(tableNames, token.name(), "table").isPresent()) {
          table =
              tables.get(
                  tableNames.indexOf(
                      Names.require(tableNames, token.name(), "table of the hashset")));
          i += 2;
        }
      } else if (starts && !subquery && isValue(at.apply(i - 1), at.apply(i + 1))) {
        table = owner(token.name(), tables);
      }
      if (table == null) {
        sql.append(token.text());
      } else {
        String column =
            Names.require(table.columnNames(), at.apply(i).name(), "column of " + table.name());
        sql.append(dialect.quote(table.name())).append('.').append(dialect.quote(column));
        found.tables.add(table.name());
        found.columns.add(column);
      }
    }
    return new Condition(sql.toString().strip(), found.tables, found.columns);
  }

  /** Not a function, the type of a literal, or the unit of an interval or of EXTRACT. */
  private static boolean isValue(Token before, Token after) {
    return !after.is("(")
        && !after.is(".")
        && !after.is("from")
        && !after.text().startsWith("'")
        && !before.text().matches("'.*|\\d+");
  }

  private static @Nullable TableSchema owner(String column, List<TableSchema> tables) {
    List<TableSchema> owners =
        tables.stream()
            .filter(table -> table.columnNames().stream().anyMatch(column::equalsIgnoreCase))
            .toList();
    if (owners.size() > 1 && !owners.contains(tables.get(0))) {
      throw new IllegalArgumentException(
          "Each of %s has a column named %s. Write it as Table.%2$s"
              .formatted(owners.stream().map(TableSchema::name).toList(), column));
    }
    return owners.isEmpty() ? null : owners.get(0);
  }
}
