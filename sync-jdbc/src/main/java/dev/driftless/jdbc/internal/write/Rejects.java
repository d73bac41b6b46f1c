package dev.driftless.jdbc.internal.write;

import dev.driftless.core.Outcomes;
import dev.driftless.core.Purpose;
import dev.driftless.core.Reject;
import dev.driftless.core.Row;
import dev.driftless.jdbc.dialect.Constraints;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.TableInfo;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reports failed rows, with the columns that are to blame. */
record Rejects(Outcomes outcomes, Purpose purpose) implements Applier.Failures {

  @Override
  public void at(TablePlan plan, Row row, Fault fault) {
    List<String> columns = blame(plan, fault);
    boolean repeated =
        fault.cause() == Fault.Cause.UNIQUE
            && !plan.distinctKeys
            && purpose != Purpose.CHANGES
            && plan.keys.schema().key().containsAll(columns);
    // Nothing would retire these, so a replay could undo a later write.
    boolean untracked =
        row.isDeletion()
            ? purpose == Purpose.REPLACE
            : purpose == Purpose.CHANGES && plan.hasKey() && plan.source.key().isEmpty();
    outcomes.rejected(
        new Reject(
            row,
            row.describe(plan.keyPositions),
            String.join(", ", columns),
            fault.sqlState(),
            fault.text(),
            !repeated && !untracked));
  }

  /** The column that the error names, else those of the constraint that it names. */
  private static List<String> blame(TablePlan plan, Fault fault) {
    TableInfo table = plan.table;
    Optional<String> named =
        table.columnNames().stream().filter(fault.column()::equalsIgnoreCase).findFirst();
    if (named.isPresent()) {
      return List.of(named.get());
    }
    Map<String, List<String>> constraints = new HashMap<>();
    switch (fault.cause()) {
      case UNIQUE ->
          table.indexes().forEach(index -> constraints.put(index.name(), index.columns()));
      case FOREIGN_KEY ->
          table.foreignKeys().forEach(key -> constraints.put(key.name(), key.columns()));
      default -> constraints.putAll(table.checks());
    }
    List<String> mentioned = Constraints.mentioned(fault.text(), constraints.keySet());
    if (!mentioned.isEmpty()) {
      return constraints.getOrDefault(
          Collections.max(mentioned, Comparator.comparingInt(String::length)), List.of());
    }
    if (fault.cause() == Fault.Cause.FOREIGN_KEY) {
      return table.foreignKeys().stream()
          .flatMap(key -> key.columns().stream())
          .distinct()
          .toList();
    }
    // What follows the last colon is SQLite's list of columns, or the text of its check.
    String tail =
        fault
            .text()
            .substring(fault.text().indexOf(": ") + 1)
            .replace(table.name().name() + ".", "");
    List<String> columns = Constraints.mentioned(tail, table.columnNames());
    return columns.isEmpty() && fault.cause() == Fault.Cause.UNIQUE ? table.key() : columns;
  }
}
