package dev.driftless.jdbc.internal.write;

import dev.driftless.core.internal.Dependencies;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The foreign keys among the tables of a run. Thread-safe. */
final class TableGraph {
  private final Map<TableName, Set<TableName>> parents = new LinkedHashMap<>();

  /** Those parents whose foreign key no NULL can break. */
  private final Map<TableName, Set<TableName>> firmParents = new LinkedHashMap<>();

  private final Map<TableName, Set<TableName>> ancestors = new HashMap<>();
  private final Map<TableName, Integer> levels = new HashMap<>();
  private final Map<TableName, Integer> firmLevels = new HashMap<>();
  private final Map<TableName, List<ForeignKey>> referrers = new ConcurrentHashMap<>();

  TableGraph(Collection<TablePlan> plans) {
    Set<TableName> names =
        plans.stream().map(plan -> plan.table.name()).collect(Collectors.toSet());
    for (TablePlan plan : plans) {
      Set<TableName> all = parents.computeIfAbsent(plan.table.name(), name -> new HashSet<>());
      Set<TableName> firm = firmParents.computeIfAbsent(plan.table.name(), name -> new HashSet<>());
      for (ForeignKey key : plan.table.foreignKeys()) {
        if (names.contains(key.parent())) {
          all.add(key.parent());
          if (nullableColumns(plan, key).isEmpty()) {
            firm.add(key.parent());
          }
        }
      }
    }
    names.forEach(name -> ancestors.put(name, Dependencies.ancestors(name, parents)));
    number(parents, levels);
    number(firmParents, firmLevels);
  }

  private static void number(
      Map<TableName, Set<TableName>> parents, Map<TableName, Integer> numbers) {
    List<List<TableName>> levels = Dependencies.levels(parents);
    for (int i = 0; i < levels.size(); i++) {
      for (TableName name : levels.get(i)) {
        numbers.put(name, i);
      }
    }
  }

  private static List<ColumnInfo> nullableColumns(TablePlan plan, ForeignKey key) {
    return key.columns().stream()
        .map(plan.table::column)
        .filter(
            column ->
                column.column().nullable()
                    && !plan.target.isKey(column)
                    && column.role() == ColumnInfo.Role.PLAIN)
        .toList();
  }

  Set<TableName> parents(TablePlan plan) {
    return parents.getOrDefault(plan.table.name(), Set.of());
  }

  private Set<TableName> ancestors(TableName table) {
    return ancestors.getOrDefault(table, Set.of());
  }

  boolean has(TableName table) {
    return parents.containsKey(table);
  }

  boolean isCyclic(TablePlan plan) {
    return ancestors(plan.table.name()).contains(plan.table.name());
  }

  /** The other tables of a cycle through this one that no NULL can break. */
  List<TableName> firmCycle(TablePlan plan) {
    TableName name = plan.table.name();
    return Dependencies.ancestors(name, firmParents).stream()
        .filter(
            other ->
                !other.equals(name) && Dependencies.ancestors(other, firmParents).contains(name))
        .toList();
  }

  /** The columns in which NULL takes a row out of its cycles. */
  List<ColumnInfo> cycleBreakers(TablePlan plan) {
    return plan.table.foreignKeys().stream()
        .filter(key -> ancestors(key.parent()).contains(plan.table.name()))
        .flatMap(key -> nullableColumns(plan, key).stream())
        .distinct()
        .toList();
  }

  /** Tables of one cycle have the same level. */
  int level(TablePlan plan) {
    return levels.getOrDefault(plan.table.name(), 0);
  }

  /** Parents first, and within a cycle those first that the others cannot do without. */
  Comparator<TablePlan> order() {
    return Comparator.comparingInt(this::level)
        .thenComparingInt(plan -> firmLevels.getOrDefault(plan.table.name(), 0));
  }

  /** Looked up at first use, since some servers search all their tables for them. */
  List<ForeignKey> referrers(Transaction tx, TablePlan plan) {
    return referrers.computeIfAbsent(
        plan.table.name(), name -> tx.dialect().catalog().referrers(tx, name));
  }
}
