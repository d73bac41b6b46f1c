package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.internal.Dependencies;
import dev.driftless.core.internal.Digests;
import dev.driftless.core.internal.cluster.KeyRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of a load, with their destinations made ready, and their order. */
final class LoadPlan {

  /** A table with its rules and its destination. */
  record Table(int number, TableLoad source, Shape shape, Placement placement) {
    String name() {
      return shape.output().name();
    }
  }

  private final LoadMode mode;
  private final List<Shape> shapes;
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<String, Set<String>> parents = new LinkedHashMap<>();
  private final List<List<String>> levels;

  LoadPlan(Attempt attempt, List<? extends TableLoad> sources, LoadMode mode) {
    this.mode = mode;
    shapes = attempt.shapes().announce(sources.stream().map(TableLoad::schema).toList());
    List<Placement> placements =
        attempt.prepare(shapes.stream().map(Shape::output).toList(), purpose());
    Map<String, String> outputNames = new HashMap<>();
    for (int i = 0; i < sources.size(); i++) {
      Table table = new Table(i, sources.get(i), shapes.get(i), placements.get(i));
      tables.put(table.name(), table);
      outputNames.put(table.source().schema().name(), table.name());
    }
    for (Table table : tables.values()) {
      // A destination that may not tell its foreign keys is taken to have those of the source too.
      parents.put(
          table.name(),
          !attempt.sharesTransactions()
              ? Stream.concat(
                      table.placement().parents().stream(),
                      table.source().parents().stream()
                          .filter(outputNames::containsKey)
                          .map(outputNames::get))
                  .collect(Collectors.toSet())
              : table.placement().parents());
    }
    levels = Dependencies.levels(parents);
  }

  LoadMode mode() {
    return mode;
  }

  Purpose purpose() {
    return mode == LoadMode.KEEP ? Purpose.LOAD : Purpose.REPLACE;
  }

  List<Table> tables() {
    return List.copyOf(tables.values());
  }

  List<Shape> shapes() {
    return shapes;
  }

  Set<String> ancestors(String table) {
    return Dependencies.ancestors(table, parents);
  }

  /** A load resumes only while this stays the same. */
  Checkpoint fingerprint() {
    StringJoiner text = new StringJoiner("\n").add(mode.name()).add(levels.toString());
    tables.values().forEach(t -> text.add(t.source().definition()).add(t.shape().definition()));
    return Checkpoint.of(1, Digests.sha256(text.toString()));
  }

  /** The splits of each level, but those that are done. A table without bounds is one split. */
  List<List<Split>> splits(Map<String, Rows> bounds, Set<String> done) {
    List<List<Split>> all = new ArrayList<>();
    for (List<String> level : levels) {
      List<Split> splits = new ArrayList<>();
      for (String name : level) {
        Rows keys = bounds.get(name);
        List<KeyRange> ranges = keys == null ? List.of(KeyRange.ALL) : KeyRange.between(keys);
        int table = requireNonNull(tables.get(name)).number();
        for (int i = 0; i < ranges.size(); i++) {
          splits.add(new Split(name, table, all.size(), i, ranges.get(i)));
        }
      }
      splits.removeIf(split -> done.contains(split.id()));
      all.add(splits);
    }
    return all;
  }

  /** About how many rows these splits have, or -1 if that is not known. */
  long estimatedRows(List<Split> splits, Map<String, Rows> bounds) {
    double rows = 0;
    for (Split split : splits) {
      long inTable = requireNonNull(tables.get(split.name())).source().estimatedRows();
      if (inTable < 0) {
        return -1;
      }
      Rows keys = bounds.get(split.name());
      rows += inTable / (keys == null ? 1 : keys.count() + 1.0);
    }
    return Math.round(rows);
  }
}
