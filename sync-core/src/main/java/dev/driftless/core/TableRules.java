package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.value.Kind;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline does to one table's rows, in this order: filter, map, mask, select, rename. Every
 * rule uses the source's names, and a name that matches nothing fails the run. Functions must be
 * deterministic and thread-safe, and on a {@link Cluster} serializable. Immutable: each method
 * returns new rules.
 */
public final class TableRules implements Serializable {
  static final TableRules NONE = new TableRules();

  @Nullable Predicate<Row> filter;
  @Nullable Function<Row, Row> mapping;
  @Nullable String name;
  List<String> selected = List.of();
  List<String> excluded = List.of();
  List<String> key = List.of();
  List<Column> added = List.of();
  Map<String, String> renamed = Map.of();
  Map<String, Mask> masks = Map.of();

  private TableRules() {}

  private TableRules with(Consumer<TableRules> change) {
    TableRules copy = new TableRules();
    copy.filter = filter;
    copy.mapping = mapping;
    copy.name = name;
    copy.selected = new ArrayList<>(selected);
    copy.excluded = new ArrayList<>(excluded);
    copy.key = key;
    copy.added = new ArrayList<>(added);
    copy.renamed = new TreeMap<>(renamed);
    copy.masks = new TreeMap<>(masks);
    change.accept(copy);
    return copy;
  }

  /**
   * Sends only rows that pass. A row that is changed so that it no longer does is deleted, if it
   * has a key.
   */
  public TableRules filter(Predicate<Row> keep) {
    requireNonNull(keep, "filter");
    return with(copy -> copy.filter = filter == null ? keep : both(filter, keep));
  }

  // Unlike those of and() and andThen(), these functions are serializable if their parts are.
  private static Predicate<Row> both(Predicate<Row> first, Predicate<Row> second) {
    return (Predicate<Row> & Serializable) row -> first.test(row) && second.test(row);
  }

  private static Function<Row, Row> inTurn(Function<Row, Row> first, Function<Row, Row> second) {
    return (Function<Row, Row> & Serializable) row -> second.apply(first.apply(row));
  }

  /**
   * Replaces each row by the result of {@link Row#with}. To change a key, also call {@link
   * #identifiedBy}; the function then gets deletions too.
   */
  public TableRules map(UnaryOperator<Row> function) {
    requireNonNull(function, "mapping");
    return with(copy -> copy.mapping = mapping == null ? function : inTurn(mapping, function));
  }

  /** Adds a column, which is NULL until a mapping fills it. */
  public TableRules addColumn(String column, Kind kind) {
    return with(copy -> copy.added.add(new Column(column, ColumnType.of(kind), true)));
  }

  public TableRules mask(String column, Mask mask) {
    requireNonNull(mask, "mask");
    if (masks.containsKey(column)) {
      throw new IllegalArgumentException("Column " + column + " has a mask already");
    }
    return with(copy -> copy.masks.put(column, mask));
  }

  /** Sends only these columns. */
  public TableRules select(String... columns) {
    if (columns.length == 0) {
      throw new IllegalArgumentException("select needs at least one column");
    }
    return with(copy -> copy.selected.addAll(List.of(columns)));
  }

  /** Sends all columns but these. */
  public TableRules exclude(String... columns) {
    return with(copy -> copy.excluded.addAll(List.of(columns)));
  }

  /** Names the columns that identify a row at the destination, in place of the source's key. */
  public TableRules identifiedBy(String... columns) {
    if (columns.length == 0) {
      throw new IllegalArgumentException("identifiedBy needs at least one column");
    }
    return with(copy -> copy.key = List.of(columns));
  }

  /** Gives the table another name at the destination. */
  public TableRules renameTo(String table) {
    return with(copy -> copy.name = requireNonNull(table, "table"));
  }

  public TableRules renameColumn(String column, String to) {
    return with(copy -> copy.renamed.put(column, to));
  }
}
