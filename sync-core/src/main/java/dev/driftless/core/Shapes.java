package dev.driftless.core;

import dev.driftless.core.internal.Misuse;
import dev.driftless.core.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the {@link Shape} for each table of a run. Thread-safe. */
final class Shapes {
  private final Map<String, TableRules> rules;
  private final Map<TableSchema, Shape> shapes = new ConcurrentHashMap<>();
  private final Set<String> names = new LinkedHashSet<>();
  private volatile Map<String, TableRules> byTable = Map.of();

  Shapes(Map<String, TableRules> rules) {
    this.rules = rules;
  }

  /** Refuses a rule for a table that is not coming: a mistyped mask would let data through. */
  synchronized List<Shape> announce(List<TableSchema> tables) {
    // A detector may announce all its tables and then load a few of them.
    tables.forEach(table -> names.add(table.name()));
    Map<String, TableRules> resolved = new HashMap<>();
    rules.forEach(
        (name, tableRules) -> {
          if (resolved.put(Names.require(names, name, "table of this pipeline"), tableRules)
              != null) {
            throw new IllegalArgumentException("Table " + name + " has rules under two spellings");
          }
        });
    names.forEach(name -> resolved.putIfAbsent(name, TableRules.NONE));
    byTable = resolved;
    shapes.clear();
    List<Shape> result = new ArrayList<>();
    Set<String> outputs = new HashSet<>();
    for (TableSchema table : tables) {
      Shape shape = of(table);
      result.add(shape);
      if (!outputs.add(shape.output().name())) {
        throw new IllegalArgumentException(
            "Two tables would be written to %s, where rows of one could overwrite rows of the other"
                .formatted(shape.output().name()));
      }
    }
    return result;
  }

  /** Adds tables that may come later, and so may have rules. */
  synchronized void expect(Set<String> tables) {
    names.addAll(tables);
  }

  String outputName(String table) {
    return Objects.requireNonNullElse(rulesOf(table).name, table);
  }

  Shape of(TableSchema table) {
    return shapes.computeIfAbsent(
        table, source -> new Shape(source, checkedRulesOf(source.name())));
  }

  /** Without an announcement, a rule for another table may be this one's, mistyped. */
  private TableRules checkedRulesOf(String table) {
    if (byTable.isEmpty()
        && !rules.isEmpty()
        && Names.match(rules.keySet(), table, "table with rules").isEmpty()) {
      throw new Misuse(
          "Rows of %s came, and the rules are for %s. Mend the name, or have the detector announce its tables"
              .formatted(table, new TreeSet<>(rules.keySet())));
    }
    return rulesOf(table);
  }

  private TableRules rulesOf(String table) {
    TableRules announced = byTable.get(table);
    return announced != null
        ? announced
        : Names.match(rules.keySet(), table, "table with rules")
            .map(rules::get)
            .orElse(TableRules.NONE);
  }
}
