package dev.driftless.core;

import dev.driftless.core.internal.Names;
import dev.driftless.core.value.Kind;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The name, columns and key of a table's rows. Immutable. A host describes its own rows so:
 *
 * <pre>{@code
 * TableSchema people =
 *     TableSchema.named("people").column("id", Kind.INT64).column("name", Kind.TEXT).identifiedBy("id");
 * Row ada = people.row(1, "Ada");
 * }</pre>
 *
 * @param key the columns that identify a row, or none
 * @param keyEnforced whether the source itself keeps two rows from having one key
 */
public record TableSchema(String name, List<Column> columns, List<String> key, boolean keyEnforced)
    implements Serializable {

  public TableSchema {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw new IllegalArgumentException(
            "Table " + name + " has two columns named " + column.name());
      }
    }
    if (!names.containsAll(key)) {
      throw new IllegalArgumentException("Table " + name + " lacks a column of its key " + key);
    }
  }

  /** A schema with no columns yet. */
  public static TableSchema named(String name) {
    return new TableSchema(name, List.of(), List.of(), false);
  }

  /** This schema with one more column, which may be NULL and has no bounds. */
  public TableSchema column(String column, Kind kind) {
    return column(column, ColumnType.of(kind));
  }

  /** This schema with one more column, which may be NULL. */
  public TableSchema column(String column, ColumnType type) {
    List<Column> more = new ArrayList<>(columns);
    more.add(new Column(column, type, true));
    return new TableSchema(name, more, key, keyEnforced);
  }

  /** This schema with the given key, which nothing is known to enforce. */
  public TableSchema identifiedBy(String... keyColumns) {
    List<String> exact = Stream.of(keyColumns).map(c -> columns.get(indexOf(c)).name()).toList();
    return new TableSchema(name, columns, exact, false);
  }

  /** Only the columns at these positions. The key is kept if all of it is. */
  public TableSchema select(int[] positions) {
    List<Column> kept = IntStream.of(positions).mapToObj(columns::get).toList();
    boolean keyed = kept.stream().map(Column::name).toList().containsAll(key);
    return new TableSchema(name, kept, keyed ? key : List.of(), keyed && keyEnforced);
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /**
   * The position of a column, from 0. Names match exactly, else ignoring case.
   *
   * @throws IllegalArgumentException if no column or several match
   */
  public int indexOf(String column) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equals(column)) {
        return i;
      }
    }
    return indexOf(Names.require(columnNames(), column, "column of " + name));
  }

  public int[] keyPositions() {
    return key.stream().mapToInt(this::indexOf).toArray();
  }

  /** The kind of each column. */
  public Kind[] kinds() {
    Kind[] kinds = new Kind[columns.size()];
    for (int i = 0; i < kinds.length; i++) {
      kinds[i] = columns.get(i).kind();
    }
    return kinds;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof TableSchema that
            && name.equals(that.name)
            && columns.equals(that.columns)
            && key.equals(that.key)
            && keyEnforced == that.keyEnforced);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + columns.size();
  }

  @Override
  public String toString() {
    return name + columns + (keyEnforced ? " with the key " : " identified by ") + key;
  }

  /** A row to write, with one value for each column. */
  public Row row(@Nullable Object... values) {
    return Row.of(this, values, false);
  }

  /** The deletion of the row with this key. */
  public Row deletion(Object... keyValues) {
    int[] positions = keyPositions();
    if (positions.length == 0 || keyValues.length != positions.length) {
      throw new IllegalArgumentException(
          "A deletion from " + name + " needs one value for each column of its key " + key);
    }
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < positions.length; i++) {
      values[positions[i]] = keyValues[i];
    }
    return Row.of(this, values, true);
  }
}
