package dev.driftless.jdbc.mysql;

import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A sequence in a column's default.
 *
 * @param name as the server quotes it
 */
record MariaDbSequence(String column, String name) {
  private static final Pattern NEXT_VALUE =
      Pattern.compile("nextval\\(((?:`[^`]*`|\"[^\"]*\"|\\.)++)\\)");

  /** The sequence that a column's default draws on, as the catalog spells it. */
  static Optional<String> in(String columnDefault) {
    return Optional.of(NEXT_VALUE.matcher(columnDefault))
        .filter(found -> found.matches())
        .map(found -> found.group(1));
  }

  static List<MariaDbSequence> of(Transaction tx, TableInfo table) {
    return tx
        .query(
            "SELECT column_name, column_default FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND column_default IS NOT NULL",
            row -> {
              String column = row.getString(1);
              return in(row.getString(2)).map(name -> new MariaDbSequence(column, name));
            },
            table.name().schema(),
            table.name().name())
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** Moves it past the column's values within its bounds. SETVAL never moves it back. */
  void advance(Transaction tx, TableInfo table) {
    if (table.columns().stream()
        .anyMatch(each -> each.name().equals(column) && each.column().kind().isNumber())) {
      String used = tx.dialect().quote(column);
      tx.query(
              """
              SELECT CAST(CASE WHEN s.increment < 0
                THEN (SELECT MIN(t.%2$s) FROM %3$s t WHERE t.%2$s BETWEEN s.minimum_value AND s.maximum_value)
                ELSE (SELECT MAX(t.%2$s) FROM %3$s t WHERE t.%2$s BETWEEN s.minimum_value AND s.maximum_value) END AS SIGNED)
              FROM %1$s s
              """
                  .formatted(name, used, tx.dialect().quote(table.name())),
              row -> Optional.ofNullable(row.getObject(1, Long.class)))
          .get(0)
          .ifPresent(last -> tx.execute("DO SETVAL(" + name + ", " + last + ")"));
    }
  }

  void confine(Transaction tx, long first, long next, long last) {
    List<Long> state =
        tx.query(
                "SELECT minimum_value, maximum_value, next_not_cached_value FROM " + name,
                row -> List.of(row.getLong(1), row.getLong(2), row.getLong(3)))
            .get(0);
    if (state.get(0) != first || state.get(1) != last) {
      long start = state.get(2) > last ? next : Math.max(state.get(2), next);
      tx.execute(
          "ALTER SEQUENCE %s MINVALUE %s MAXVALUE %s START WITH %2$s RESTART WITH %s NOCYCLE"
              .formatted(name, first, last, Math.min(start, last)));
    }
  }
}
