package dev.driftless.core.internal.compare;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.Holdings;
import dev.driftless.core.Rows;
import dev.driftless.core.Scan;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.ComparisonForm;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns of two tables are compared, and how. A source value counts as what the target would
 * store for it. Immutable.
 */
public final class Pairing {

  private final TableSchema source;
  private final TableSchema target;
  private final List<String> key;

  /** The key's columns, and then the compared ones. */
  private final List<String> names;

  private final int[] byName;
  private final byte[][] labels;
  private final ComparisonForm[] forms;
  private final Function<String, Function<Field, @Nullable Field>> fit;
  private final List<Function<Field, @Nullable Field>> fits;

  /** The columns whose equal values nearly always have equal bytes. */
  private final boolean[] plain;

  /**
   * Pairs columns that have the same names on both sides. The key is the target's.
   *
   * @param fit gives for a column's name what {@link Holdings#stored} does
   */
  public Pairing(
      TableSchema source,
      TableSchema target,
      Collection<String> compared,
      Function<String, Function<Field, @Nullable Field>> fit) {
    this.source = source;
    this.target = target;
    this.key = target.key();
    this.names = Stream.concat(key.stream(), compared.stream()).distinct().toList();
    this.forms = new ComparisonForm[names.size()];
    this.plain = new boolean[names.size()];
    this.byName =
        IntStream.range(key.size(), names.size())
            .boxed()
            .sorted(Comparator.comparing(names::get))
            .mapToInt(i -> i)
            .toArray();
    this.labels = names.stream().map(RowHasher::label).toArray(byte[][]::new);
    this.fit = fit;
    this.fits = names.stream().map(fit).toList();
    for (int i = 0; i < forms.length; i++) {
      ColumnType from = column(source, names.get(i)).type();
      ColumnType to = column(target, names.get(i)).type();
      Kind kind = from.kind();
      boolean padded = from.padded() || to.padded();
      forms[i] =
          new ComparisonForm(
              from.equals(to) ? null : kind, padded, kind == Kind.JSON || to.kind() == Kind.JSON);
      plain[i] =
          from.equals(to)
              || (kind == to.kind()
                  && !padded
                  && (kind.isInteger()
                      || kind == Kind.FLOAT64
                      || kind == Kind.TEXT
                      || kind == Kind.BINARY));
    }
  }

  /** Pairs values as they are. */
  public static Pairing exact(TableSchema source, TableSchema target, Collection<String> compared) {
    return new Pairing(source, target, compared, name -> value -> value);
  }

  /** Pairs just the keys, of these source rows. */
  public Pairing keysOf(TableSchema rows) {
    return new Pairing(rows, target, List.of(), fit);
  }

  private static Column column(TableSchema schema, String name) {
    return schema.columns().get(schema.indexOf(name));
  }

  public List<String> key() {
    return key;
  }

  public Side source() {
    return new Side(source, true);
  }

  public Side target() {
    return new Side(target, false);
  }

  /** The compared columns in which two rows differ. */
  public List<String> differing(Side from, Side to) {
    List<String> columns = new ArrayList<>();
    for (int i = key.size(); i < names.size(); i++) {
      Bytes ours = new Bytes(32);
      Bytes theirs = new Bytes(32);
      from.appendForm(i, ours);
      to.appendForm(i, theirs);
      if (!Arrays.equals(ours.array(), 0, ours.size(), theirs.array(), 0, theirs.size())) {
        columns.add(names.get(i));
      }
    }
    return columns;
  }

  /** Reads the rows of one side. For one thread. */
  public final class Side {
    private final TableSchema schema;
    private final boolean isSource;
    private final RowCursor row;
    private final int[] positions;
    private final Bytes scratch = new Bytes(64);

    private Side(TableSchema schema, boolean isSource) {
      this.schema = schema;
      this.isSource = isSource;
      this.row = new RowCursor(schema);
      this.positions = names.stream().mapToInt(schema::indexOf).toArray();
    }

    public TableSchema schema() {
      return schema;
    }

    /** Moves to each row of a scan in turn. */
    public void forEach(Scan rows, Consumer<Side> action) {
      rows.read(
          page -> {
            for (int i = 0; i < page.count(); i++) {
              row.open(page, i);
              action.accept(this);
            }
          });
    }

    /** The cursor whose row the other methods are about. */
    public RowCursor row() {
      return row;
    }

    /** Bytes that are equal on both sides exactly when the keys are. Valid until the next call. */
    public Bytes key() {
      scratch.truncate(0);
      for (int i = 0; i < key.size(); i++) {
        appendForm(i, scratch);
      }
      return scratch;
    }

    /**
     * Feeds the compared columns to a digest, alike on both sides. Neither their order nor a column
     * that is NULL changes it.
     */
    public void digest(MessageDigest digest) {
      Bytes form = new Bytes(256);
      for (int column : byName) {
        if (!row.get(positions[column]).isNull()) {
          form.truncate(0);
          appendForm(column, form.put(labels[column]));
          digest.update(form.array(), 0, form.size());
        }
      }
    }

    public String describeKey() {
      return ComparisonForm.describe(key, key().array());
    }

    private void appendForm(int column, Bytes out) {
      Field value = row.get(positions[column]);
      Field stored = isSource && !value.isNull() ? fits.get(column).apply(value) : value;
      if (stored != null) {
        forms[column].append(stored, out);
      } else {
        // The spaces that the target cannot keep must not pass for its padding.
        new ComparisonForm(forms[column].kind(), false, false).append(value, out);
      }
    }

    /** Whether no two rows of this side can have one key. */
    public boolean isDistinct() {
      return schema.keyEnforced()
          && key.containsAll(schema.key())
          && key.stream().noneMatch(name -> column(schema, name).nullable())
          && key.stream()
              .allMatch(
                  name -> isKeptApart(column(source, name).type(), column(target, name).type()));
    }

    /**
     * A stand-in for each row of a page. Rows whose stand-ins have equal bytes are equal, and equal
     * rows seldom have other ones. It is the page itself where that will do.
     */
    Rows standIns(Rows page) {
      if (IntStream.range(0, plain.length).allMatch(i -> plain[i])
          && source.columnNames().equals(target.columnNames())
          && names.size() == source.columns().size()) {
        return page;
      }
      Rows.Builder out =
          new Rows.Builder(
              schema, 64 + page.byteCount() / schema.columns().size() * (names.size() + 2));
      for (int i = 0; i < page.count(); i++) {
        row.open(page, i);
        for (int column = 0; column < plain.length; column++) {
          if (plain[column]) {
            row.copy(positions[column], out.bytes());
          } else {
            appendForm(column, out.bytes());
          }
        }
        out.endRow(false, null);
      }
      return out.build();
    }
  }

  /** Whether two values that differ in one type differ in the other too. */
  public static boolean isKeptApart(ColumnType from, ColumnType to) {
    return from.equals(to)
        || (from.kind().isInteger() && to.kind().isInteger())
        || (from.kind() == to.kind()
            && from.kind() != Kind.JSON
            && from.padded() == to.padded()
            && from.scale() == to.scale());
  }
}
