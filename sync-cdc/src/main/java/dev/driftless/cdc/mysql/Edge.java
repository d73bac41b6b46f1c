package dev.driftless.cdc.mysql;

import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A foreign key, and what it does to a child when its parent is deleted or changed. */
record Edge(ForeignKey key, String onDelete, String onUpdate) {
  private static final String NAME = "(?:`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[^\\s`\"(),.]++)";
  private static final Pattern NAMES = Pattern.compile(NAME);
  private static final Pattern CLAUSE =
      Pattern.compile(
          "\n  CONSTRAINT (%1$s) FOREIGN KEY \\((%2$s)\\) REFERENCES (%2$s) \\((%2$s)\\)(?: ON DELETE (%3$s))?(?: ON UPDATE (%3$s))?"
              .formatted(
                  NAME,
                  NAME + "(?:(?:, ?|\\.)" + NAME + ")*",
                  "CASCADE|RESTRICT|SET \\w+|NO ACTION"));

  /**
   * Reads the table's text, since MariaDB's catalog hides foreign keys from users with few rights.
   */
  static List<Edge> from(Transaction tx, TableName child) {
    String text =
        tx.query("SHOW CREATE TABLE " + tx.dialect().quote(child), row -> row.getString(2)).get(0);
    return CLAUSE.matcher(text).results().map(clause -> read(child, clause)).toList();
  }

  private static Edge read(TableName child, MatchResult clause) {
    List<String> parent = names(clause.group(3));
    String onDelete = Objects.requireNonNullElse(clause.group(5), "RESTRICT");
    return new Edge(
        new ForeignKey(
            names(clause.group(1)).get(0),
            child,
            names(clause.group(2)),
            new TableName(
                parent.size() == 2 ? parent.get(0) : child.schema(), parent.get(parent.size() - 1)),
            names(clause.group(4)),
            acts(onDelete)),
        onDelete,
        Objects.requireNonNullElse(clause.group(6), "RESTRICT"));
  }

  private static List<String> names(String list) {
    return NAMES.matcher(list).results().map(name -> unquote(name.group())).toList();
  }

  private static String unquote(String name) {
    String quote = name.substring(0, 1);
    return "`\"".contains(quote)
        ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
        : name;
  }

  static boolean acts(String rule) {
    return rule.equals("CASCADE") || rule.equals("SET NULL");
  }
}
