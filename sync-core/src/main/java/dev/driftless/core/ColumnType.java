package dev.driftless.core;

import dev.driftless.core.value.Kind;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column.
 *
 * @param size the most characters, bytes, bits or decimal digits, or {@link #ANY}
 * @param scale the digits after the point of a decimal or a time, or {@link #ANY}
 * @param padded whether trailing spaces are padding and mean nothing
 * @param database the kind of database that declared the type, or empty
 * @param declaration how that database declares the type, or empty
 */
public record ColumnType(
    Kind kind, int size, int scale, boolean padded, String database, String declaration)
    implements Serializable {

  /** A size or scale without a bound. */
  public static final int ANY = Integer.MIN_VALUE;

  /** A type without bounds. */
  public static ColumnType of(Kind kind) {
    return of(kind, ANY, ANY);
  }

  public static ColumnType of(Kind kind, int size, int scale) {
    return new ColumnType(kind, size, scale, false, "", "");
  }

  public static ColumnType text(int length) {
    return of(Kind.TEXT, length, ANY);
  }

  public static ColumnType paddedText(int length) {
    return new ColumnType(Kind.TEXT, length, ANY, true, "", "");
  }

  public static ColumnType decimal(int precision, int scale) {
    return of(Kind.DECIMAL, precision, scale);
  }

  // Written out, like those of Column and TableSchema: generated ones cost a cold JVM tens of
  // milliseconds.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnType that
        && kind == that.kind
        && size == that.size
        && scale == that.scale
        && padded == that.padded
        && database.equals(that.database)
        && declaration.equals(that.declaration);
  }

  @Override
  public int hashCode() {
    return 31 * kind.code() + size;
  }

  @Override
  public String toString() {
    return kind
        + "("
        + size
        + ","
        + scale
        + (padded ? ",padded) " : ") ")
        + database
        + " "
        + declaration;
  }

  /** This type with the words that declare it in one kind of database. */
  public ColumnType declared(String by, String as) {
    return new ColumnType(kind, size, scale, padded, by, as);
  }
}
