package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.internal.RowKeys;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@link TableRules} resolved against one source schema. Immutable. */
final class Shape {
  private final TableRules rules;
  private final TableSchema source;
  private final TableSchema widened;
  private final @Nullable Mask[] masks;
  private final boolean[] kept;
  private final TableSchema output;

  Shape(TableSchema source, TableRules rules) {
    this.rules = rules;
    this.source = source;
    List<Column> all = new ArrayList<>(source.columns());
    all.addAll(rules.added);
    widened = new TableSchema(source.name(), all, source.key(), source.keyEnforced());
    masks = new Mask[all.size()];
    rules.masks.forEach((column, mask) -> masks[widened.indexOf(column)] = mask);
    kept = new boolean[all.size()];
    Arrays.fill(kept, rules.selected.isEmpty());
    rules.selected.forEach(column -> kept[widened.indexOf(column)] = true);
    rules.excluded.forEach(column -> kept[widened.indexOf(column)] = false);
    output = resolveOutput();
  }

  private TableSchema resolveOutput() {
    String[] names = widened.columnNames().toArray(String[]::new);
    rules.renamed.forEach((column, to) -> names[widened.indexOf(column)] = to);
    int[] key =
        (rules.key.isEmpty() ? source.key() : rules.key)
            .stream().mapToInt(widened::indexOf).toArray();
    if (IntStream.of(key).anyMatch(i -> !kept[i])) {
      if (!rules.key.isEmpty()) {
        throw new IllegalArgumentException(
            "Table " + source.name() + " is identified by " + rules.key + ", but not all are sent");
      }
      key = new int[0];
    }
    List<String> keyNames = IntStream.of(key).mapToObj(i -> names[i]).toList();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < kept.length; i++) {
      if (kept[i]) {
        Column column = widened.columns().get(i);
        boolean inKey = keyNames.contains(names[i]);
        boolean mayBecomeNull = !inKey && (masks[i] != null || rules.mapping != null);
        columns.add(
            new Column(
                names[i], type(column, masks[i], inKey), column.nullable() || mayBecomeNull));
      }
    }
    if (columns.isEmpty()) {
      throw new IllegalArgumentException("The rules leave no column of " + source.name());
    }
    return new TableSchema(
        rules.name == null ? source.name() : rules.name,
        columns,
        keyNames,
        source.keyEnforced() && rules.key.isEmpty() && key.length > 0);
  }

  private ColumnType type(Column column, @Nullable Mask mask, boolean inKey) {
    if (mask == null) {
      return column.type();
    }
    ColumnType type = mask.typeFor(column.type());
    if (type == null || (inKey && !mask.keepsKeys())) {
      throw new IllegalArgumentException(
          "The mask %s cannot apply to column %s of %s, %s"
              .formatted(
                  mask,
                  column.name(),
                  source.name(),
                  type == null
                      ? "which is of kind " + column.kind()
                      : "as it would merge keys. Use a keyed hash"));
    }
    return type;
  }

  TableSchema output() {
    return output;
  }

  /** Changes when rows that were shaped earlier should not be mixed with new ones. */
  String definition() {
    return output + " " + rules.masks + (rules.filter != null) + (rules.mapping != null);
  }

  /** The source columns that are sent or that a rule names or may read. */
  TableSchema wanted() {
    if (rules.filter != null || rules.mapping != null) {
      return source;
    }
    return source.select(
        IntStream.range(0, source.columns().size()).filter(i -> kept[i]).toArray());
  }

  /**
   * Applies the rules to a page, which has all source columns or the {@link #wanted()} ones.
   *
   * @param filteredAsDeletions whether a row that fails the filter becomes a deletion or is dropped
   */
  Rows apply(Rows page, boolean filteredAsDeletions) {
    if (rules == TableRules.NONE) {
      return page.as(output);
    }
    Rows rows = page;
    if (!page.schema().equals(widened)) {
      List<String> present = page.schema().columnNames();
      rows =
          page.project(
              widened, widened.columnNames().stream().mapToInt(present::indexOf).toArray());
    }
    if (rules.filter != null || rules.mapping != null) {
      rows = filterAndMap(rows, filteredAsDeletions);
    }
    return rules.masks.isEmpty() && output.columns().size() == kept.length
        ? rows.as(output)
        : maskAndSelect(rows);
  }

  private Rows filterAndMap(Rows rows, boolean filteredAsDeletions) {
    Rows.Builder out = new Rows.Builder(widened, rows.byteCount());
    int[] key = widened.keyPositions();
    for (Row row : rows) {
      try {
        boolean passes = row.isDeletion() || rules.filter == null || rules.filter.test(row);
        if (passes || filteredAsDeletions) {
          out.add(map(passes ? row : row.asDeletion(), key));
        }
      } catch (PassingFault e) {
        throw e;
      } catch (RuntimeException e) {
        throw new SyncException("The filter or mapping failed on " + describe(row) + ": " + e, e);
      }
    }
    return out.build();
  }

  private Row map(Row row, int[] key) {
    if (rules.mapping == null || (row.isDeletion() && rules.key.isEmpty())) {
      return row;
    }
    Row mapped =
        requireNonNull(rules.mapping.apply(row), "it returned null; use filter() to drop rows");
    if (rules.key.isEmpty() && !Arrays.equals(RowKeys.of(row, key), RowKeys.of(mapped, key))) {
      throw new IllegalArgumentException(
          "it changed the key. If that is meant, add identifiedBy(...) to the table's rules");
    }
    return mapped;
  }

  private Rows maskAndSelect(Rows rows) {
    Rows.Builder page = new Rows.Builder(output, rows.byteCount());
    Kind[] from = widened.kinds();
    Kind[] to = output.kinds();
    Field field = new Field();
    for (int row = 0; row < rows.count(); row++) {
      rows.open(row, field);
      Bytes out = page.beginRow();
      for (int i = 0, sent = 0; i < from.length; i++) {
        field.advance(from[i]);
        Mask mask = masks[i];
        try {
          if (kept[i] && mask != null) {
            mask.apply(field, to[sent++], out);
          } else if (kept[i]) {
            field.copyTo(out, to[sent++]);
          }
        } catch (Misfit e) {
          throw new SyncException(
              "The mask %s cannot apply to column %s of %s: %s. Mend the value with map()"
                  .formatted(
                      mask, widened.columns().get(i).name(), describe(rows.get(row)), e.reason()));
        }
      }
      page.endRow(rows.isDeletion(row), rows.origin(row));
    }
    return page.build();
  }

  /** Names a source row by its key, unless the key itself is to be hidden. */
  private String describe(Row row) {
    boolean masked =
        IntStream.of(widened.keyPositions()).anyMatch(i -> masks[i] != null || !kept[i]);
    return masked ? "a row of " + row.table() : row.toString();
  }
}
