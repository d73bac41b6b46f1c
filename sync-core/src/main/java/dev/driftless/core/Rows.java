package dev.driftless.core;

import dev.driftless.core.internal.Misuse;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A page of rows of one table, packed one after another in the layout that {@link Field} describes.
 * Immutable: whoever asks for {@link #data()} must not change it.
 */
public final class Rows implements Iterable<Row> {
  private final TableSchema schema;
  private final byte[] data;
  private final int[] starts;
  private final int count;
  private final BitSet deletions;

  /** Ends early if the last rows have none. */
  private final @Nullable Origin[] origins;

  private final boolean verbatim;

  private Rows(
      TableSchema schema,
      byte[] data,
      int[] starts,
      int count,
      BitSet deletions,
      @Nullable Origin[] origins,
      boolean verbatim) {
    this.verbatim = verbatim;
    this.schema = schema;
    this.data = data;
    this.starts = starts;
    this.count = count;
    this.deletions = deletions;
    this.origins = origins;
  }

  /** A page of these rows, which must all have this schema. */
  public static Rows of(TableSchema schema, Iterable<Row> rows) {
    Builder page = new Builder(schema, 256);
    rows.forEach(page::add);
    return page.build();
  }

  public TableSchema schema() {
    return schema;
  }

  public int count() {
    return count;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  /** The size of all rows together. */
  public int byteCount() {
    return starts[count];
  }

  public Row get(int index) {
    return new Row(this, Objects.checkIndex(index, count));
  }

  @Override
  public Iterator<Row> iterator() {
    return stream().iterator();
  }

  public Stream<Row> stream() {
    return IntStream.range(0, count).mapToObj(this::get);
  }

  public boolean isDeletion(int index) {
    return deletions.get(index);
  }

  public int deletionCount() {
    return deletions.cardinality();
  }

  public @Nullable Origin origin(int index) {
    return index < origins.length ? origins[index] : null;
  }

  public byte[] data() {
    return data;
  }

  /** Where a row starts in {@link #data()}; for {@link #count()}, where the last one ends. */
  public int start(int index) {
    return starts[index];
  }

  public int size(int index) {
    return starts[index + 1] - starts[index];
  }

  /** Puts a cursor before the first field of a row, and returns it. */
  public Field open(int index, Field cursor) {
    return cursor.open(data, starts[index]);
  }

  /**
   * Whether a database gave these very values for columns of their types, so that they fit those.
   */
  public boolean isVerbatim() {
    return verbatim;
  }

  /** The same rows, which the caller vouches to be {@linkplain #isVerbatim() verbatim}. */
  public Rows asVerbatim() {
    return new Rows(schema, data, starts, count, deletions, origins, true);
  }

  /** The same bytes under other names. The kinds must be the same. */
  public Rows as(TableSchema other) {
    return new Rows(other, data, starts, count, deletions, origins, verbatim);
  }

  /** The same bytes, as deletions where the index passes a test. */
  public Rows deleting(IntPredicate isDeletion) {
    BitSet marked = new BitSet();
    IntStream.range(0, count).filter(isDeletion).forEach(marked::set);
    return new Rows(schema, data, starts, count, marked, origins, verbatim);
  }

  /** The same bytes, with the origin that a function gives for each index. */
  public Rows withOrigins(IntFunction<Origin> origin) {
    Origin[] all = new Origin[count];
    Arrays.setAll(all, origin);
    return new Rows(schema, data, starts, count, deletions, all, verbatim);
  }

  /** The rows from {@code from} up to, but without, {@code to}. */
  public Rows slice(int from, int to) {
    if (to - from == count) {
      return this;
    }
    Builder page = new Builder(schema, starts[to] - starts[from]);
    for (int i = from; i < to; i++) {
      page.add(this, i);
    }
    return page.build();
  }

  /** The rows whose index passes a test, which is asked once for each, in order. */
  public Rows filter(IntPredicate keep) {
    int first = 0;
    while (first < count && keep.test(first)) {
      first++;
    }
    if (first == count) {
      return this;
    }
    Builder page = new Builder(schema, first == 0 ? 64 : byteCount());
    for (int i = 0; i < count; i++) {
      if (i < first || (i > first && keep.test(i))) {
        page.add(this, i);
      }
    }
    return page.build();
  }

  /** These rows under a schema that has their columns and perhaps others, which are NULL. */
  public Rows widen(TableSchema other) {
    List<String> present = schema.columnNames();
    List<String> wanted = other.columnNames();
    return present.equals(wanted)
        ? as(other)
        : project(other, wanted.stream().mapToInt(present::indexOf).toArray());
  }

  /** The columns at these positions as rows of another schema. A position of -1 gives NULL. */
  public Rows project(TableSchema other, int[] positions) {
    Builder page =
        new Builder(other, 64 + byteCount() / schema.columns().size() * positions.length);
    int[] bounds = new int[IntStream.of(positions).max().orElse(-1) + 2];
    Field field = new Field();
    for (int row = 0; row < count; row++) {
      bounds[0] = open(row, field).end();
      for (int i = 1; i < bounds.length; i++) {
        bounds[i] = field.advance(Kind.OTHER).end();
      }
      Bytes out = page.beginRow();
      for (int position : positions) {
        if (position < 0) {
          out.nullField();
        } else {
          out.put(data, bounds[position], bounds[position + 1] - bounds[position]);
        }
      }
      page.endRow(isDeletion(row), origin(row));
    }
    return page.build();
  }

  /** Fills one page. For one thread, and not to be used after {@link #build()}. */
  public static final class Builder {
    private final TableSchema schema;
    private final Bytes bytes;
    private final BitSet deletions = new BitSet(0);
    private @Nullable Origin[] origins = new Origin[0];
    private int[] starts = new int[2];
    private int count;

    /** Starts a page with room for {@code capacity} bytes, which grows as needed. */
    public Builder(TableSchema schema, int capacity) {
      this.schema = schema;
      this.bytes = new Bytes(capacity);
    }

    public TableSchema schema() {
      return schema;
    }

    public int count() {
      return count;
    }

    /** The page so far. A whole row may be put here and then {@linkplain #endRow ended}. */
    public Bytes bytes() {
      return bytes;
    }

    /** Starts a row, and returns the buffer that takes one field for each column. */
    public Bytes beginRow() {
      return bytes.putShort(schema.columns().size());
    }

    /** Forgets the row that has been begun. */
    public void dropRow() {
      bytes.truncate(starts[count]);
    }

    public Builder endRow(boolean deletion, @Nullable Origin origin) {
      if (deletion) {
        deletions.set(count);
      }
      if (origin != null) {
        if (count >= origins.length) {
          origins = Arrays.copyOf(origins, starts.length);
        }
        origins[count] = origin;
      }
      if (++count == starts.length) {
        starts = Arrays.copyOf(starts, count * 4);
      }
      starts[count] = bytes.size();
      return this;
    }

    public Builder add(Row row) {
      if (!row.schema().equals(schema)) {
        throw new Misuse(
            "A page of %s %s cannot hold a row of %s %s"
                .formatted(
                    schema.name(), schema.columnNames(), row.table(), row.schema().columnNames()));
      }
      return add(row.page(), row.index());
    }

    /** Adds a row of a page that has the same kinds of column. */
    public Builder add(Rows page, int index) {
      bytes.put(page.data, page.starts[index], page.size(index));
      return endRow(page.isDeletion(index), page.origin(index));
    }

    public Rows build() {
      return new Rows(schema, bytes.array(), starts, count, deletions, origins, false);
    }
  }
}
